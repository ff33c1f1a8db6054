#include "agents/claude/tools.hpp"

#include "agents/other_tools.hpp"
#include "effects/path.hpp"
#include "effects/value.hpp"
#include "policy/judge/browser_call.hpp"
#include "text/strings.hpp"

namespace agents::claude {
namespace {

using effects::ToolCall;
using text::string_field;
using Use = effects::Operand::Use;

// These only steer the conversation. What a subagent or a skill then does comes as calls of its
// own.
constexpr std::string_view kInternalTools =
    "Agent Task AskUserQuestion EnterPlanMode ExitPlanMode TodoWrite TodoRead TaskCreate "
    "TaskUpdate "
    "TaskList TaskGet TaskOutput TaskStop BashOutput KillShell KillBash Skill SlashCommand "
    "ToolSearch SendMessage CronList ListMcpResourcesTool StructuredOutput ScheduleWakeup ";

// The name of one of our own server's tools; empty for any other tool.
std::string browser_tool_of(const std::string& tool) {
  for (const std::string_view server :
       {"mcp__jev-autopilot__", "mcp__plugin_jev-autopilot_jev-autopilot__"}) {
    if (tool.starts_with(server)) return tool.substr(server.size());
  }
  return "";
}

// New tools of this kind keep coming, so they are known by what they take as well as by name.
bool is_scheduler(const std::string& tool, const Json& input) {
  if (text::one_of(tool, "CronCreate CronUpdate ScheduleWakeup RemoteTrigger"))
    return !text::flag_field(input, "stop");
  return input.contains("prompt") &&
         text::contains_any(text::lower(tool), "cron schedul wakeup trigger remind");
}

ToolCall::Kind kind_of(const std::string& tool, const Json& input) {
  using enum ToolCall::Kind;
  if (tool == "Bash" || (tool == "Monitor" && (input.contains("command") || !input.contains("ws"))))
    return shell;
  if (text::one_of(tool, "Read NotebookRead Grep Glob LS LSP")) return read;
  if (text::one_of(tool, "Write Edit MultiEdit NotebookEdit")) return edit;
  if (tool == "PowerShell") return foreign_shell;
  if (tool == "WebFetch") return fetch;
  if (tool == "WebSearch") return search;
  if (tool == "ExitWorktree" &&
      (string_field(input, "action") == "remove" || text::flag_field(input, "discard_changes")))
    return leave_worktree;
  if (is_scheduler(tool, input)) return schedule;
  if (!browser_tool_of(tool).empty()) return browser;
  return text::one_of(tool, kInternalTools) ? internal : other;
}

// Claude Code drops the blanks around a path.
std::string path_in(std::string_view argument) {
  return std::string(text::trim(argument));
}

// A NUL would end the text early for the system, and a hole would pass for something else.
const std::string* required(ToolCall& call, const Json& input,
                            std::initializer_list<const char*> keys) {
  for (const char* key : keys) {
    const auto* value = text::field(input, key).get_ptr<const std::string*>();
    if (value != nullptr && value->find_first_of({"\0\x01\x02\x03", 4}) == std::string::npos)
      return value;
  }
  call.unreadable = std::string("no plain text in ") + *keys.begin();
  return nullptr;
}

void read_lookup(ToolCall& call, const Json& input) {
  const std::string place = path_in(string_field(input, "path"));
  if (call.tool == "Glob" || call.tool == "LS") {
    const std::string& pattern = string_field(input, "pattern");
    call.operands = {{Use::list, pattern.starts_with('~') ? path_in(pattern)
                                                          : effects::join_path(place, pattern)}};
  } else if (call.tool == "Grep") {
    call.operands = {{Use::read, place}};
    // A comma separates patterns, or alternatives within one.
    for (const char* separators : {" ", " ,"}) {
      for (const std::string_view name : text::split(string_field(input, "glob"), separators)) {
        if (name[0] != '!') call.operands.push_back({Use::search, place, std::string(name)});
      }
    }
  } else if (const auto* path = required(call, input, {"file_path", "notebook_path", "filePath"})) {
    call.operands = {{Use::read, path_in(*path)}};
  }
}

void read_edit(ToolCall& call, const Json& input) {
  const auto* path = call.tool == "NotebookEdit"
                         ? required(call, input, {"notebook_path", "file_path"})
                         : required(call, input, {"file_path"});
  if (path != nullptr)
    call.operands = {
        {text::one_of(call.tool, "Edit MultiEdit") ? Use::edit : Use::overwrite, path_in(*path)}};
}

void read_task_list(policy::Event& event, const Json& input) {
  const auto is_open = [](const Json& item) {
    return text::one_of(string_field(item, "status"), "pending in_progress");
  };
  if (event.failed) return;
  if (event.call.tool == "TaskUpdate" && input.contains("status"))
    event.tasks[string_field(input, "taskId")] = is_open(input);
  event.lists_all_tasks = event.call.tool == "TodoWrite";
  if (!event.lists_all_tasks) return;
  for (const Json& item : text::field(input, "todos"))
    event.tasks.emplace(std::to_string(event.tasks.size()), is_open(item));
}

std::string subject_of(const std::string& tool, const Json& input) {
  if (tool.starts_with("mcp__")) return text::dump(input);
  for (const char* key :
       {"command", "file_path", "notebook_path", "url", "path", "pattern", "query", "prompt"}) {
    if (const std::string& value = string_field(input, key); !value.empty()) return value;
  }
  return text::dump(input);
}

}  // namespace

void read_tool_input(policy::Event& event, const std::string& tool, Json input) {
  using enum ToolCall::Kind;
  ToolCall& call = event.call = {kind_of(tool, input), tool};
  if (call.kind == shell) {
    required(call, input, {"command"});
    call.command = string_field(input, "command");
  }
  if (call.kind == read) read_lookup(call, input);
  if (call.kind == edit) read_edit(call, input);
  if (call.kind == fetch || call.kind == other) guess_operands(call, input);
  if (call.kind == schedule) {
    call.command = string_field(input, "prompt");
    if (!call.command.empty()) event.scheduled = {call.command};
  }
  call.forced = text::flag_field(input, "discard_changes");
  if (call.kind == browser) {
    event.browser_tool = browser_tool_of(tool);
    event.browser_digest = policy::digest_of_call(event.browser_tool, input);
    input = policy::without_secret_values(input);
  }
  event.unprompted = call.kind == read || (call.kind == edit && event.mode == "acceptEdits");
  event.asks_user = event.call.tool == "AskUserQuestion";
  if (text::flag_field(input, "dangerouslyDisableSandbox")) event.can.approve = false;
  event.text = subject_of(tool, input);
  if (call.kind == search || call.kind == other) call.command = event.text;
  if (event.kind == policy::Event::Kind::tool_done) read_task_list(event, input);
  event.about_file = input.contains("file_path");
  // The agent's own description is the easiest way to steer Jev's answers.
  if (input.is_object() && !tool.starts_with("mcp__")) {
    input.erase("description");
    if (call.kind != schedule) input.erase("prompt");
  }
  event.input = std::move(input);
}

void read_tool_result(policy::Event& event, const Json& result) {
  event.created_file = event.call.tool == "Write" && string_field(result, "type") == "create";
  if (event.call.tool == "TaskCreate" && !event.failed)
    event.tasks[string_field(text::field(result, "task"), "id")] = true;
  // These only repeat what the agent or the user said.
  if (event.call.kind != ToolCall::Kind::edit &&
      !text::one_of(event.call.tool, "TodoWrite AskUserQuestion ExitPlanMode"))
    event.result =
        text_in(result, "type base64 data filePath backgroundOutputPath persistedOutputPath");
}

}  // namespace agents::claude
