// One event from start to verdict. The hook, replay, explain and audit all come through here.
#pragma once

#include <functional>
#include <optional>

#include "agents/agent.hpp"
#include "hook/memory.hpp"
#include "jev/client.hpp"
#include "policy/decide.hpp"
#include "project/protection.hpp"

namespace hook {

class Protector {
 public:
  virtual ~Protector() = default;
  virtual project::Protection protect(const policy::Event& event, const effects::Plan& plan) = 0;
  // What the calls that this event ends have changed. Nothing if they had no checkpoint.
  virtual std::optional<policy::Changes> look_back(const policy::Event&) { return std::nullopt; }
  virtual std::vector<std::string> unpushed_commits() { return {}; }  // The project's newest.
  // Why this machine has no fence; empty if it has one.
  virtual std::string obstacle_to_fence() { return ""; }
};

struct Surroundings {
  const policy::Settings& settings;
  const effects::Places& places;
  effects::Facts& facts;
  Protector& protector;
  Memory& memory;
  jev::Service& jev;
  const agents::Agent& agent = agents::usual_agent();
  std::function<bool()> has_pass = [] { return false; };  // See hook/passes.hpp.
};

struct Outcome {
  bool decided = false;  // False for an event that only adds to the state, or is of no use.
  policy::Assessment call;
  policy::Inquiry inquiry;
  std::optional<jev::Reply> reply;  // Set when there were questions.
  policy::Scores scores;
  policy::Thresholds thresholds;  // Those of the model that answered.
  policy::Decision decision;
  bool retry = false;     // A blocked call may be tried once more.
  bool prompted = false;  // A person has typed a prompt.
  policy::Advance advance;
  bool forgot = false;  // What the event brought into the session could not be stored.
};

Outcome handle(const policy::Event& event, const Surroundings& around);

// For a run that must not reach Jev: every request fails with `no_key`.
class Offline : public jev::Service {
 public:
  jev::Reply ask(const jev::Request&) override { return jev::failed(jev::Fault::no_key); }
};

}  // namespace hook
