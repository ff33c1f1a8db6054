#pragma once

#include <string>

#include "fence/gate.hpp"
#include "hook/pipeline.hpp"

namespace hook {

// The fence in the live hook, for one event: it prepares the agent's shell, leaves a ticket for
// each call that nobody is asked about, and afterwards checks what became of it.
class Fencing {
 public:
  Fencing(const policy::Event& event, const Surroundings& around)
      : event_(event), around_(around) {}

  // It turns an approval into none if the call cannot be fenced after all.
  void follow(Outcome& outcome);

  bool fenced = false;
  Json input;          // If not null, the call's arguments with the way into the fence.
  std::string notice;  // For the user.
  std::string advice;  // For the agent.
  Json refusal;        // A line for the log.

 private:
  void prepare_shell();
  void before_call(Outcome& outcome);
  bool issue_ticket(const policy::Assessment& call, policy::Verdict verdict);
  void after_call(const policy::Result& result);
  void tell_of_obstacle(const std::string& why);
  std::string ticket_name() const;

  const policy::Event& event_;
  const Surroundings& around_;
  fence::Gate gate_{around_.places.state};
};

// Takes the way into the fence off a command that an agent hands back.
void remove_fence_prefix(policy::Event& event);

}  // namespace hook
