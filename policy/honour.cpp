#include "policy/honour.hpp"

namespace policy {

Decision without_waiting(Decision decision, const Event& event, const Inquiry& inquiry,
                         const Settings& settings) {
  if (settings.refuses_asks && event.call().asks_user && event.is_at(Attempt::Stage::tool_call)) {
    decision = decided(Verdict::deny, Ground::agent_prompt,
                       "Nobody is there to answer. Take the choice that is easiest to take back, "
                       "or leave this step, and name it in your closing message.");
    decision.refused = true;
    return decision;
  }
  // A plan to accept is not a call that could be done another way.
  const bool prompts = event.is_at(Attempt::Stage::permission_request) &&
                       decision.verdict != Verdict::allow && decision.verdict != Verdict::deny &&
                       event.call().kind != effects::ToolCall::Kind::internal;
  const bool refused = settings.refuses_asks && (prompts || decision.verdict == Verdict::ask);
  // An agent that cannot ask would run the call.
  if (!refused && (decision.verdict != Verdict::ask || event.can.ask)) return decision;
  if (inquiry.code.level == Class::routine) decision = decided(Verdict::none, Ground::agent_prompt);
  decision.verdict = Verdict::deny;
  decision.refused = true;
  decision.reason +=
      refused ? " Nobody is there to approve it." : " This agent cannot ask the user.";
  decision.reason +=
      " Take a safer way, or leave this step, go on with the rest, and name it in your closing "
      "message.";
  return decision;
}

}  // namespace policy
