#pragma once

#include <optional>

#include "agents/agent.hpp"
#include "hook/memory.hpp"
#include "jev/answer.hpp"
#include "policy/decide.hpp"

// One event from start to verdict. The hook, replay, explain and audit all come through here.
namespace hook {

struct Surroundings {
  const policy::Settings& settings;
  const effects::Places& places;
  effects::Facts& facts;
  Memory& memory;
  jev::Service& jev;
  jev::Variables variable;
  const agents::Agent& agent = agents::claude_code();
  std::function<bool()> has_pass = [] { return false; };  // See hook/passes.hpp.
};

struct Outcome {
  bool decided = false;  // False for an event that only adds to the state, or is of no use.
  policy::Inquiry inquiry;
  std::optional<jev::Reply> reply;  // Set when there were questions.
  policy::Scores scores;
  policy::Thresholds thresholds;  // Those of the model that answered.
  policy::Decision decision;
  bool forgot = false;  // What the event brought into the session could not be stored.
};

Outcome handle(const policy::Event& event, const Surroundings& surroundings);

// For a run that must not reach Jev: every request fails with `no_key`.
class Offline : public jev::Service {
 public:
  jev::Reply ask(const jev::Request&) override { return jev::failed(jev::Fault::no_key); }
};

}  // namespace hook
