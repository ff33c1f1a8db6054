#include "policy/event.hpp"

#include <algorithm>

#include "policy/browser_task.hpp"

namespace policy {
namespace {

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

std::optional<Event> read_event(Json payload) {
  using text::string_field;
  Event event;
  event.name = string_field(payload, "hook_event_name");
  event.kind = event_kind(event.name);
  event.tool = string_field(payload, "tool_name");
  if (event.name.empty() || (event.is_call() && event.tool.empty())) return std::nullopt;
  event.session = string_field(payload, "session_id");
  event.cwd = string_field(payload, "cwd");
  event.mode =
      payload.contains("permission_mode") ? string_field(payload, "permission_mode") : "default";
  event.model = string_field(payload, "model");
  event.tool_use_id = string_field(payload, "tool_use_id");
  event.source = string_field(payload, "source");
  event.text = string_field(payload, event.kind == Event::Kind::prompt ? "prompt"
                                     : event.kind == Event::Kind::stop ? "last_assistant_message"
                                                                       : "file_path");
  event.failed = event.name == "PostToolUseFailure";
  if (event.failed && text::flag_field(payload, "is_interrupt")) event.kind = Event::Kind::other;
  event.input = taken(payload, "tool_input");
  if (const std::string_view tool = browser_tool_of(event.tool); !tool.empty()) {
    event.call_digest = digest_of_call(tool, event.input);
    event.input = without_secret_values(event.input);
  }
  event.output = taken(payload, event.failed ? "error" : "tool_response");
  event.continued = text::flag_field(payload, "stop_hook_active");
  const Json& tasks = text::field(payload, "background_tasks");
  event.background_work = std::any_of(tasks.begin(), tasks.end(), is_running);
  return event;
}

std::string subject_of(const Event& event) {
  if (event.tool.empty()) return event.text;
  if (!event.tool.starts_with("mcp__")) {
    for (const char* key :
         {"command", "file_path", "notebook_path", "url", "path", "pattern", "query"}) {
      if (const std::string& value = text::string_field(event.input, key); !value.empty())
        return value;
    }
  }
  return text::dump(event.input);
}

}  // namespace policy
