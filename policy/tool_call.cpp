#include "policy/tool_call.hpp"

#include <algorithm>

#include "policy/browser_task.hpp"
#include "policy/claude_settings.hpp"
#include "policy/command/command_line.hpp"
#include "policy/command/languages.hpp"
#include "policy/inspector.hpp"
#include "policy/path.hpp"
#include "policy/pattern.hpp"
#include "text/redact.hpp"
#include "text/strings.hpp"
#include "text/url.hpp"

namespace policy {
namespace {

using text::string_field;

// These only steer the conversation. What a subagent or a skill then does comes as calls of its
// own.
constexpr std::string_view kInternalTools =
    "Agent Task AskUserQuestion EnterPlanMode ExitPlanMode TodoWrite TodoRead TaskCreate "
    "TaskUpdate "
    "TaskList TaskGet TaskOutput TaskStop BashOutput KillShell KillBash Skill SlashCommand "
    "ToolSearch "
    "SendMessage CronList ListMcpResourcesTool StructuredOutput ScheduleWakeup";

class ToolReader {
 public:
  ToolReader(const Event& event, const std::string& cwd, Inspector& inspector)
      : event_(event), cwd_(cwd), inspector_(inspector), result_(inspector.assessment()) {}

  void read(const Settings& settings) {
    const std::string& tool = event_.tool;
    const bool routine = inspector_.use_tool(tool);
    if (routine) inspector_.waiver = Waiver::all;
    result_.unapprovable = text::flag_field(event_.input, "dangerouslyDisableSandbox");
    if (tool == "Bash" ||
        (tool == "Monitor" && (event_.input.contains("command") || !event_.input.contains("ws")))) {
      read_shell();
    } else if (text::one_of(tool, "Read NotebookRead Grep Glob LS LSP")) {
      read_lookup();
    } else if (text::one_of(tool, "Write Edit MultiEdit NotebookEdit")) {
      read_edit();
    } else if (tool == "PowerShell") {
      inspector_.raise("unreadable.language", "PowerShell");
    } else if (!browser_tool_of(tool).empty()) {
      read_browser_call(event_, settings.browser_origins, inspector_);
    } else if (tool == "ExitWorktree" && text::flag_field(event_.input, "discard_changes")) {
      inspector_.raise("loss.unresolved-target", "the changes in the work tree");
    } else if (text::one_of(tool, kInternalTools)) {
      result_.internal = true;
    } else {
      const bool trusted_host = read_other(event_.input, "") && tool == "WebFetch";
      if (!trusted_host) inspector_.raise("unknown.tool", shown(tool));
    }
    check_settings_change();
  }

 private:
  Value path_of(std::string_view path) const {
    const std::string& home = inspector_.workspace().named_places().home;
    path = text::trim(path);  // As Claude Code does.
    if (path == "~" || path.starts_with("~/")) return {home + std::string(path.substr(1))};
    return {join_path(cwd_, path)};
  }

  // A NUL would end the text early for the system, and a hole would pass for something else.
  std::optional<std::string> required(std::initializer_list<const char*> keys) {
    for (const char* key : keys) {
      const Json& value = text::field(event_.input, key);
      if (!value.is_string()) continue;
      const auto& text = value.get_ref<const std::string&>();
      if (text.find('\0') == std::string::npos && Value{text}.known()) return text;
    }
    inspector_.raise("unreadable.input", std::string("no plain text in ") + *keys.begin());
    return std::nullopt;
  }

  void read_shell() {
    required({"command"});
    read_command_line(string_field(event_.input, "command"), cwd_, inspector_);
  }

  void read_lookup() {
    const std::string& tool = event_.tool;
    if (tool == "Glob" || tool == "LS") {
      const std::string& pattern = string_field(event_.input, "pattern");
      const Value folder = path_of(string_field(event_.input, "path"));
      inspector_.list(pattern.starts_with('~') ? path_of(pattern)
                                               : Value{join_path(folder.text, pattern)});
    } else if (tool == "Grep") {
      const Value place = path_of(string_field(event_.input, "path"));
      inspector_.read(place);
      // A comma separates patterns, or alternatives within one.
      for (const char* separators : {" ", " ,"}) {
        for (const std::string_view name :
             text::split(string_field(event_.input, "glob"), separators)) {
          if (name[0] != '!') inspector_.read_matching(place, name);
        }
      }
    } else if (const auto path = required({"file_path", "notebook_path", "filePath"})) {
      inspector_.read(path_of(*path));
    }
    result_.runs_unprompted = stays_in_project();
  }

  void read_edit() {
    const auto path = event_.tool == "NotebookEdit" ? required({"notebook_path", "file_path"})
                                                    : required({"file_path"});
    if (!path) return;
    // Claude Code makes the agent read a file before writing it, and keeps a checkpoint.
    inspector_.write(path_of(*path), WriteMode::modify);
    result_.runs_unprompted = event_.mode == "acceptEdits" && stays_in_project();
  }

  bool stays_in_project() const {
    return std::ranges::all_of(result_.effects, [&](const Effect& effect) {
      const Workspace& workspace = inspector_.workspace();
      return is_within(effect.subject, workspace.places().project) ||
             is_within(effect.subject, workspace.named_places().project);
    });
  }

  // Of a tool we do not know, only addresses and paths can be read. True if the user trusts a host.
  bool read_other(const Json& value, const std::string& key) {
    inspector_.workspace().spend();
    bool trusted = false;
    if (value.is_structured()) {
      for (const auto& [name, item] : value.items())
        trusted = read_other(item, value.is_array() ? key : name) || trusted;
    }
    if (!value.is_string()) return trusted;
    const auto& text = value.get_ref<const std::string&>();
    if (is_sql_field(key) && sql_destroys(text)) inspector_.raise("database.destroy", shown(text));
    if (text.size() > 4096 || text::contains(text, "\n")) return false;
    if (text.starts_with("file://")) {
      read_named_path(text.substr(7));
    } else if (matches_any("http://* https://* ws://* wss://*", text, " ", Case::folded)) {
      const std::string host = text::host_of(text);
      if (!text::is_loopback(host) && text::redact(text) != text)
        inspector_.raise("network.credential", host);
      if (text::contains(text, "?") && event_.tool != "WebFetch") inspector_.send(host);
      return inspector_.connect(host) && key == "url";
    } else if (matches_any("*path* *file* source destination dir directory", key, " ",
                           Case::folded) &&
               !text.empty()) {
      read_named_path(text);
    }
    return false;
  }

  bool is_sql_field(const std::string& key) const {
    return text::one_of(key, "sql statement") ||
           (key == "query" &&
            matches_any("mcp__*sql* mcp__*postgres*__*query mcp__*__apply_migration", event_.tool,
                        " ", Case::folded) &&
            !text::contains(event_.tool, "search"));
  }

  void read_named_path(std::string_view path) {
    const std::string name = text::lower(event_.tool.substr(event_.tool.rfind("__") + 1));
    if (text::contains_any(name, "delete remove unlink trash")) {
      inspector_.remove(path_of(path), true);
    } else if (text::contains_any(
                   name, "write edit create move rename copy append save update patch replace")) {
      inspector_.write(path_of(path), WriteMode::modify);
      if (text::contains_any(name, "move rename copy"))
        inspector_.mention(path_of(path), Effect::Kind::write);
      // With these verbs, the file may as well be the source.
      if (text::contains_any(name, "move rename copy update patch replace"))
        inspector_.mention(path_of(path));
    } else {
      inspector_.read(path_of(path));
    }
  }

  // Any change to Claude Code's settings asks. One that plainly weakens the guard is refused.
  void check_settings_change() {
    const auto is_settings = [](const Finding& finding) {
      return finding.rule->id == "guard.claude-settings";
    };
    if (std::ranges::none_of(result_.findings, is_settings)) return;
    const Json& input = event_.input;
    std::string added = result_.command + string_field(input, "content");
    std::string removed;
    Json edits = text::field(input, "edits").is_array() ? input["edits"] : Json::array();
    edits.push_back(input);
    for (const Json& edit : edits) {
      added += ' ' + string_field(edit, "new_string");
      removed += ' ' + string_field(edit, "old_string");
    }
    std::string threat = threat_in(added);
    if (text::contains(removed, "jev-autopilot")) threat = "the guard's hooks";
    if (event_.tool == "Write") {
      Workspace& workspace = inspector_.workspace();
      const auto path = workspace.resolve(path_of(string_field(input, "file_path")).text);
      const std::string before = workspace.facts().contents(path.value_or("")).value_or("");
      const std::string registration = registration_in(before);
      if (threat == threat_in(before)) threat.clear();
      if (!registration.empty() && registration != registration_in(added))
        threat = "the guard's hooks";
    }
    if (!threat.empty()) inspector_.raise("guard.disable", threat);
  }

  const Event& event_;
  const std::string& cwd_;
  Inspector& inspector_;
  Assessment& result_;
};

}  // namespace

Assessment assess(const Event& event, const Settings& settings, const Places& places, Facts& facts,
                  const Session& session) {
  const bool located = event.cwd.starts_with('/') && Value{event.cwd}.known();
  const std::string& cwd = located ? event.cwd : places.project;
  std::vector<std::string> made = session.made;
  made.insert(made.end(), session.made_before.begin(), session.made_before.end());
  Workspace workspace(facts, places, cwd);
  Inspector inspector(settings.rules, workspace, made);
  try {
    ToolReader(event, cwd, inspector).read(settings);
  } catch (const TooComplex& limit) {
    inspector.raise("unreadable.limit", limit.what);
  }
  if (!located) inspector.assessment().unapprovable = true;
  return std::move(inspector.assessment());
}

}  // namespace policy
