#include "agents/tools.hpp"

#include "agents/other_tools.hpp"
#include "effects/value.hpp"
#include "os/path.hpp"
#include "policy/judge/browser_call.hpp"
#include "text/json.hpp"
#include "text/strings.hpp"

namespace agents {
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

const Json& first_of(const Json& input, std::string_view keys) {
  for (std::string_view key; !(key = text::take_piece(keys)).empty();) {
    if (const Json& value = text::field(input, key); !value.is_null()) return value;
  }
  return text::field(input, "");
}

// One string or a list of them. The agents drop the blanks around a path.
std::vector<std::string> texts_in(const Json& value) {
  std::vector<std::string> texts;
  for (const Json& item : value) {
    if (item.is_string()) texts.emplace_back(text::trim(item.get_ref<const std::string&>()));
  }
  return texts;
}

// A NUL would end the text early for the system, and a hole would pass for something else.
bool is_plain_text(std::string_view text) {
  return text.find_first_of({"\0\x01\x02\x03", 4}) == std::string::npos;
}

std::optional<std::string> required(policy::Call& call, const Json& input, std::string_view keys) {
  const auto* value = first_of(input, keys).get_ptr<const std::string*>();
  if (value != nullptr) call.subject = *value;
  if (value != nullptr && is_plain_text(*value)) return *value;
  call.unreadable = "no plain text in " + std::string(text::take_piece(keys));
  return std::nullopt;
}

void read_search(policy::Call& call, const Json& input, const ArgumentKeys& keys) {
  std::vector<std::string> places = texts_in(first_of(input, keys.places));
  call.subject = text::join(places, ", ");
  if (places.empty()) places.emplace_back();
  const std::string globs = text::join(texts_in(first_of(input, keys.globs)), ",");
  for (const std::string& place : places) {
    if (call.tool != "Grep") {
      const std::string& pattern = string_field(input, "pattern");
      call.operands.push_back({Use::list, pattern.starts_with('~')
                                              ? std::string(text::trim(pattern))
                                              : os::join_path(place, pattern)});
      continue;
    }
    call.operands.push_back({Use::read, place});
    // Claude Code's lists only files by default, and the others' have no such choice or say so.
    if (string_field(input, "output_mode") == "content" ||
        (!input.contains("output_mode") && keys.places != ArgumentKeys().places))
      call.sought = string_field(input, "pattern");
    // A comma separates patterns, or alternatives within one.
    for (const char* separators : {" ", " ,"}) {
      for (const std::string_view name : text::split(globs, separators)) {
        if (name[0] != '!') call.operands.push_back({Use::search, place, std::string(name)});
      }
    }
  }
}

void read_file_tool(policy::Call& call, const Json& input, const ArgumentKeys& keys) {
  const Use use = call.kind == ToolCall::Kind::read           ? Use::read
                  : text::one_of(call.tool, "Edit MultiEdit") ? Use::edit
                                                              : Use::overwrite;
  const auto path =
      required(call, input, call.tool == "NotebookEdit" ? "notebook_path file_path" : keys.file);
  if (path) call.operands = {{use, std::string(text::trim(*path))}};
}

void read_task_list(policy::Result& result, const Json& output) {
  const auto is_open = [](const Json& item) {
    return text::one_of(string_field(item, "status"), "pending in_progress");
  };
  const policy::Call& call = result.call;
  if (call.tool == "TaskCreate")
    result.tasks[string_field(text::field(output, "task"), "id")] = true;
  if (call.tool == "TaskUpdate" && call.input.contains("status"))
    result.tasks[string_field(call.input, "taskId")] = is_open(call.input);
  result.lists_all_tasks = call.tool == "TodoWrite";
  if (!result.lists_all_tasks) return;
  for (const Json& item : first_of(call.input, "todos plan"))
    result.tasks.emplace(std::to_string(result.tasks.size()), is_open(item));
}

std::string subject_of(const std::string& tool, const Json& input) {
  if (tool.starts_with("mcp__")) return text::dump(input);
  for (const char* key : {"command", "file_path", "url", "path", "pattern", "query", "prompt"}) {
    if (const std::string& value = string_field(input, key); !value.empty()) return value;
  }
  return text::dump(input);
}

}  // namespace

policy::Call call_of(const std::string& tool, Json input, const ArgumentKeys& keys) {
  using enum ToolCall::Kind;
  policy::Call call{{kind_of(tool, input), tool}};
  if (call.kind == shell) {
    required(call, input, keys.command);
    call.command = call.subject;
  } else if (text::one_of(tool, "Grep Glob LS")) {
    read_search(call, input, keys);
  } else if (call.kind == read || call.kind == edit) {
    read_file_tool(call, input, keys);
  } else if (call.kind == fetch || call.kind == other) {
    guess_operands(call, input);
  } else if (call.kind == schedule) {
    call.command = string_field(input, "prompt");
  } else if (call.kind == browser) {
    call.browser_tool = browser_tool_of(tool);
    call.browser_digest = policy::digest_of_call(call.browser_tool, input);
    input = policy::without_secret_values(input);
    call.operands = policy::browser_operands(call.browser_tool, input);
  }
  if (call.subject.empty()) call.subject = subject_of(tool, input);
  if (call.kind == search || call.kind == other) call.command = call.subject;
  call.forced = text::flag_field(input, "discard_changes");
  call.unprompted = call.kind == read;
  call.asks_user = tool == "AskUserQuestion";
  call.changes_no_file =
      call.kind == read || text::one_of(tool, "ReadMcpResourceTool CronDelete WebSearch");
  // The agent's own account of a call is the easiest way to steer Jev's answers.
  if (input.is_object() && !tool.starts_with("mcp__")) {
    if (call.kind == shell) call.description = text::string_field(input, "description");
    input.erase("description");
    input.erase("instruction");
    if (call.kind != schedule) input.erase("prompt");
  }
  call.input = std::move(input);
  return call;
}

policy::Call call_of_patch(std::string_view patch) {
  policy::Call call{{ToolCall::Kind::edit, "Edit"}};
  for (const std::string_view whole : text::lines(patch)) {
    // The clients take a header with blanks around it, so a line of context may be one too.
    const std::string_view line = text::trim(whole);
    if (!line.starts_with("*** ")) continue;
    const size_t colon = line.find(':');
    const std::string_view header = line.substr(4, colon - 4);
    std::string path(colon == std::string_view::npos ? "" : text::trim(line.substr(colon + 1)));
    if (path.starts_with('~')) path.insert(0, "./");  // No shell expands it.
    if (!is_plain_text(path)) {
      call.unreadable = "a path in the patch is not plain text";
    } else if (header == "Add File") {
      call.operands.push_back({Use::overwrite, path});
    } else if (header == "Update File") {
      call.operands.push_back({Use::edit, path});
    } else if (header == "Delete File") {
      call.operands.push_back({Use::remove, path});
    } else if (header == "Move to" && !call.operands.empty()) {
      call.operands.push_back({Use::move, call.operands.back().text, path});
    } else if (!path.empty() && whole.starts_with('*')) {
      call.unreadable = "the patch has an unknown header: " + text::clip(header, 40);
    }
  }
  if (call.operands.empty()) call.unreadable = "the patch names no file";
  std::vector<std::string> paths;
  paths.reserve(call.operands.size());
  for (const effects::Operand& operand : call.operands)
    paths.push_back(operand.use == Use::move ? operand.pattern : operand.text);
  // One of its files may hold secrets, so Jev and the log get the paths alone.
  call.subject = text::join(paths, ", ");
  call.input = {{"patched_files", paths}};
  return call;
}

policy::Result result_of(policy::Call call, const Json& output, bool failed) {
  using Ending = policy::Result::Ending;
  policy::Result result{failed ? Ending::failed : Ending::succeeded, std::move(call)};
  if (!failed) read_task_list(result, output);
  // These only repeat what the agent or the user said.
  if (result.call.kind != ToolCall::Kind::edit &&
      !text::one_of(result.call.tool, "TodoWrite AskUserQuestion ExitPlanMode"))
    result.output =
        text_in(output, "type base64 data filePath backgroundOutputPath persistedOutputPath");
  return result;
}

std::string reworded(const std::string& name, std::string_view pairs) {
  for (const std::string_view pair : text::split(pairs)) {
    if (pair.starts_with(name + '=')) return std::string(pair.substr(name.size() + 1));
  }
  return name;
}

}  // namespace agents
