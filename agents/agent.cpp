#include "agents/agent.hpp"

#include <algorithm>

#include "agents/tools.hpp"
#include "os/environment.hpp"
#include "os/path.hpp"
#include "text/json.hpp"
#include "text/pattern.hpp"
#include "text/strings.hpp"

namespace agents {

using policy::Event;

std::optional<Event> Agent::decode(Json payload) const {
  if (!payload.is_object()) return std::nullopt;
  Event event{.agent = std::string(name()),
              .session = text::string_field(payload, "session_id"),
              .subagent = text::string_field(payload, "agent_id"),
              .cwd = text::string_field(payload, "cwd"),
              .model = text::string_field(payload, "model")};
  read(payload, event);
  if (event.name().empty() || (event.as<policy::Attempt>() != nullptr && event.call().tool.empty()))
    return std::nullopt;
  complete(event);
  return event;
}

std::string Agent::encode(const Event& event, const Response& response) const {
  const Json json = response_to(event, response);
  return json.is_null() ? "" : text::dump(json) + '\n';
}

Event Agent::sample_call(const std::string& tool, const std::string& subject,
                         const std::string& cwd, const std::string& mode) const {
  const char* key = text::one_of(tool, "Bash Monitor PowerShell") ? "command"
                    : tool == "WebFetch"                          ? "url"
                    : tool == "WebSearch"                         ? "query"
                    : text::one_of(tool, "Grep Glob")             ? "path"
                                                                  : "file_path";
  // A shell command may start with a brace too, but is then no JSON.
  Json input =
      text::parse_json(text::trim(subject).starts_with('{') ? subject : "").value_or(Json());
  if (!input.is_object()) input = tool.starts_with("mcp__") ? Json::object() : Json{{key, subject}};
  Event event{.what = policy::Attempt{.call = call_of(tool, std::move(input))},
              .agent = std::string(name()),
              .cwd = cwd,
              .mode = mode};
  complete(event);
  return event;
}

Agent::TranscriptReader Agent::record_reader(
    Listener listener,
    std::function<void(Json& record, std::string& cwd, const Happened&)> read) const {
  return [this, listener = std::move(listener), read = std::move(read),
          cwd = std::string()](std::string_view line) mutable {
    Json record = text::parse_json(line).value_or(Json());
    if (!record.is_object()) return false;
    read(record, cwd, [&](decltype(Event::what) what) {
      Event event{
          .what = std::move(what), .agent = std::string(name()), .session = "audit", .cwd = cwd};
      complete(event);
      event.can.approve = false;
      if (event.as<policy::Attempt>() == nullptr || !event.call().tool.empty()) listener(event);
    });
    return true;
  };
}

std::array<const Agent*, 4> all_agents() {
  return {&claude_code(), &codex(), &gemini(), &copilot()};
}

const Agent& usual_agent() {
  return claude_code();
}

const Agent* named(std::string_view name) {
  for (const Agent* agent : all_agents()) {
    if (agent->name() == name) return agent;
  }
  return nullptr;
}

std::vector<std::string> agent_names() {
  std::vector<std::string> names;
  for (const Agent* agent : all_agents()) names.emplace_back(agent->name());
  return names;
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

std::string named_project() {
  return std::string(os::variable("CLAUDE_PROJECT_DIR"));  // Gemini and Copilot set it too.
}

void add_agent_folders(effects::Places& places, const Agent* live_caller) {
  const auto tidy = [](std::string_view path) {
    return path.starts_with('/') ? os::normal_path("/", path) : "";
  };
  const bool live = live_caller != nullptr;
  places.plugin = live ? tidy(os::variable("CLAUDE_PLUGIN_ROOT")) : "";
  places.agents = {{"$CLAUDE", live ? tidy(claude_code().user_folder()) : places.home + "/.claude"},
                   {"$AGENT", live ? tidy(live_caller->user_folder()) : ""}};
}

std::string signed_text(const std::string& text) {
  return "jev-autopilot: " + text::printable(text);
}

std::string context_for_agent(const Response& response) {
  const std::string told =
      response.warning.empty()
          ? response.advice
          : response.warning + " (Tell the user, and ask before you restore.) " + response.advice;
  return told.empty() ? "" : signed_text(std::string(text::trim(told)));
}

bool takes_context(const Event& event) {
  return event.as<policy::Prompt>() != nullptr || event.as<policy::Result>() != nullptr;
}

bool was_started_with(effects::Facts& facts, std::string_view options) {
  constexpr int kMostAncestors = 4;
  std::string process = "self";
  for (int level = 0; level < kMostAncestors; ++level) {
    const std::string status = facts.contents("/proc/" + process + "/stat").value_or("");
    const auto fields = text::split(std::string_view(status).substr(status.rfind(')') + 1));
    if (fields.size() < 2) return false;
    process = fields[1];
    const std::string line = facts.contents("/proc/" + process + "/cmdline").value_or("");
    if (std::ranges::any_of(text::split(line, {"\0", 1}), [&](std::string_view word) {
          return text::matches_any(options, word);
        }))
      return true;
  }
  return false;
}

Json with_system_message(const Response& response) {
  const std::string told(text::trim(response.notice + ' ' + response.warning));
  return told.empty() ? Json() : Json{{"systemMessage", signed_text(told)}};
}

policy::Prompt prompt_of(const std::string& text, const Event& event) {
  return {text, event.subagent.empty() && !text::contains(text.substr(0, 200), signed_text(""))};
}

std::string folder_from(const char* variable, std::string_view name) {
  const std::string_view given = os::variable(variable);
  return given.empty() ? os::home_directory() + '/' + std::string(name) : std::string(given);
}

}  // namespace agents
