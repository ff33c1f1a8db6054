#include "agents/agent.hpp"

#include "text/strings.hpp"

namespace agents {

const Agent* named(std::string_view name) {
  for (const Agent* agent : {&claude_code(), &codex(), &gemini(), &copilot()}) {
    if (agent->name() == name) return agent;
  }
  return nullptr;
}

const Agent& sender_of(const Json& payload) {
  const std::string& event = text::string_field(payload, "hook_event_name");
  const std::string& transcript = text::string_field(payload, "transcript_path");
  if (text::contains(transcript, "/rollout-") ||
      (transcript.empty() && payload.contains("turn_id")))
    return codex();
  if (text::one_of(event, "BeforeAgent BeforeTool AfterTool AfterAgent") ||
      text::contains(transcript, "/chats/session-"))
    return gemini();
  const bool like_claude = payload.contains("permission_mode") || payload.contains("tool_use_id") ||
                           !(transcript.empty() || transcript.ends_with("/events.jsonl"));
  return payload.contains("timestamp") && !like_claude ? copilot() : claude_code();
}

std::string signed_text(const std::string& text) {
  return "jev-autopilot: " + text::printable(text);
}

std::string warning_for_agent(const std::string& warning) {
  return signed_text(warning) + " (Tell the user, and ask before you restore.)";
}

}  // namespace agents
