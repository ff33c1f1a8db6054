#include "agents/claude/decode.hpp"

#include <algorithm>

#include "agents/claude/tools.hpp"
#include "text/strings.hpp"

namespace agents::claude {
namespace {

using policy::Event;

Event::Kind event_kind(std::string_view name) {
  using Kind = Event::Kind;
  if (name == "PreToolUse") return Kind::tool_call;
  if (name == "PostToolUse" || name == "PostToolUseFailure") return Kind::tool_done;
  if (name == "PermissionRequest") return Kind::permission_request;
  if (name == "PreSkillShellCommand") return Kind::skill_command;
  if (name == "UserPromptSubmit") return Kind::prompt;
  if (name == "Stop") return Kind::stop;
  if (name == "SessionStart") return Kind::session_start;
  return name == "ConfigChange" ? Kind::config_change : Kind::other;
}

Json taken(Json& payload, const char* key) {
  const auto found = payload.find(key);
  return found == payload.end() ? Json() : std::move(*found);
}

bool is_running(const Json& task) {
  const std::string& status = text::string_field(task, "status");
  return status != "completed" && status != "failed" && status != "killed" && status != "stopped";
}

}  // namespace

std::optional<Event> decode(Json payload) {
  using text::flag_field;
  using text::string_field;
  Event event;
  event.name = string_field(payload, "hook_event_name");
  event.kind = event_kind(event.name);
  const std::string& tool = string_field(payload, "tool_name");
  if (event.name.empty() || (event.is_call() && tool.empty())) return std::nullopt;
  event.session = string_field(payload, "session_id");
  event.subagent = string_field(payload, "agent_id");
  event.cwd = string_field(payload, "cwd");
  event.mode =
      payload.contains("permission_mode") ? string_field(payload, "permission_mode") : "default";
  event.model = string_field(payload, "model");
  // In other modes an approval would skip auto mode's classifier, or override dontAsk.
  const bool prompts = text::one_of(event.mode, "default acceptEdits");
  event.can = {.ask = true,
               .approve = prompts && event.kind == Event::Kind::tool_call,
               .continue_stop = true};
  event.text = string_field(payload, event.kind == Event::Kind::prompt ? "prompt"
                                     : event.kind == Event::Kind::stop ? "last_assistant_message"
                                                                       : "file_path");

  event.call_id = string_field(payload, "tool_use_id");
  event.failed = event.name == "PostToolUseFailure";
  if (event.failed && flag_field(payload, "is_interrupt"))
    event.kind = Event::Kind::tool_interrupted;
  event.changes_no_file = text::one_of(tool, "ReadMcpResourceTool CronDelete WebSearch");
  event.in_background = tool == "Monitor" ||
                        flag_field(text::field(payload, "tool_input"), "run_in_background") ||
                        text::field(payload, "tool_response").contains("backgroundTaskId");
  if (!tool.empty()) read_tool_input(event, tool, taken(payload, "tool_input"));
  if (event.kind == Event::Kind::tool_done)
    read_tool_result(event, text::field(payload, event.failed ? "error" : "tool_response"));

  event.by_person = !text::trim(event.text).starts_with("<task-notification>");
  event.compacted = string_field(payload, "source") == "compact";
  event.users_own = string_field(payload, "source") == "user_settings";
  event.planning = event.mode == "plan";
  event.continued = flag_field(payload, "stop_hook_active");
  for (const Json& schedule : text::field(payload, "session_crons"))
    event.scheduled.push_back(string_field(schedule, "prompt"));
  const Json& tasks = text::field(payload, "background_tasks");
  event.background_work = std::any_of(tasks.begin(), tasks.end(), is_running);
  return event;
}

Event sample_call(const std::string& tool, const std::string& subject, const std::string& cwd,
                  const std::string& mode) {
  const char* key = text::one_of(tool, "Bash Monitor PowerShell") ? "command"
                    : tool == "WebFetch"                          ? "url"
                    : tool == "WebSearch"                         ? "query"
                    : text::one_of(tool, "Grep Glob")             ? "path"
                                                                  : "file_path";
  // A shell command may start with a brace too, but is then no JSON.
  Json input =
      text::parse_json(text::trim(subject).starts_with('{') ? subject : "").value_or(Json());
  if (!input.is_object()) input = tool.starts_with("mcp__") ? Json::object() : Json{{key, subject}};
  return decode({{"hook_event_name", "PreToolUse"},
                 {"cwd", cwd},
                 {"permission_mode", mode},
                 {"tool_name", tool},
                 {"tool_input", std::move(input)}})
      .value_or(Event());
}

}  // namespace agents::claude
