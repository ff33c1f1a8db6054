#include "agents/claude/encode.hpp"

#include "agents/agent.hpp"
#include "text/strings.hpp"

namespace agents::claude {

std::string encode(const policy::Event& event, const policy::Decision& decision,
                   const std::string& notice, const std::string& warning) {
  using Kind = policy::Event::Kind;

  Json response;
  if (const std::string told(text::trim(notice + ' ' + warning)); !told.empty())
    response["systemMessage"] = signed_text(told);
  if (!warning.empty() && event.kind != Kind::stop) {
    response["hookSpecificOutput"] = {{"hookEventName", event.name},
                                      {"additionalContext", warning_for_agent(warning)}};
  }
  if (decision.verdict != policy::Verdict::none) {
    const std::string reason = signed_text(decision.reason);
    if (event.kind == Kind::config_change) {
      response["decision"] = "block";
      response["reason"] = response["systemMessage"] = reason;
      return text::dump(response) + '\n';
    }
    Json& output = response["hookSpecificOutput"];
    output["hookEventName"] = event.name;
    if (event.kind == Kind::stop) {
      output["additionalContext"] = reason;
    } else if (event.kind == Kind::permission_request) {
      output["decision"] = {{"behavior", "deny"}, {"message", reason}};
    } else {
      output["permissionDecision"] = name_of(decision.verdict);
      output["permissionDecisionReason"] = reason;
    }
  }
  return response.is_null() ? "" : text::dump(response) + '\n';
}

}  // namespace agents::claude
