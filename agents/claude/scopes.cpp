#include "agents/claude/scopes.hpp"

#include <algorithm>

#include "agents/claude/permissions.hpp"
#include "os/environment.hpp"
#include "os/file.hpp"
#include "os/path.hpp"
#include "os/process.hpp"
#include "project/repository.hpp"
#include "text/json.hpp"
#include "text/strings.hpp"

namespace agents::claude {
namespace {

class ScopeReader {
 public:
  ScopeReader(const effects::Places& places, effects::Facts& facts)
      : places_(places), facts_(facts) {}

  void read_file(const std::string& path, const std::string& root) {
    const effects::Entry::Kind kind = facts_.entry(path).kind;
    if (kind != effects::Entry::Kind::file && kind != effects::Entry::Kind::link) return;
    const auto source = facts_.contents(path);
    if (source) return read_json(*source, path, root);
    if (kind == effects::Entry::Kind::file) unreadable = path;
  }

  // On macOS an administrator can also set rules in a configuration profile.
  void read_managed_preferences() {
    const std::string folder = "/Library/Managed Preferences/";

    for (const std::string& user : {std::string(), facts_.variable("USER") + '/'}) {
      const std::string path = folder + user + "com.anthropic.claudecode.plist";
      if (facts_.entry(path).kind != effects::Entry::Kind::file) continue;
      const auto done = os::run({{"/usr/bin/plutil", "-convert", "json", "-o", "-", path}},
                                os::Clock::now() + std::chrono::seconds(2));
      if (done && done->status == 0) read_json(done->output, path, places_.project);
      if (!done || done->status != 0) unreadable = path;
    }
  }

  // Only Linux shows another process's arguments as a file.
  void read_command_line() {
    const std::string process = facts_.variable("CLAUDE_PID");
    if (!text::all_digits(process)) return;
    const std::string line = facts_.contents("/proc/" + process + "/cmdline").value_or("");
    std::string_view option;
    for (std::string_view word : text::split(line, {"\0", 1})) {
      if (word.starts_with('-')) {
        option = word.substr(0, word.find('='));
        word.remove_prefix(std::min(option.size() + 1, word.size()));
      }
      if (!word.empty()) read_option(option, std::string(word));
    }
  }

  std::vector<PermissionRule> rules;
  std::vector<std::string> folders;
  std::string unreadable;  // A file that may hold rules.
  bool has_sandbox = false;
  std::vector<std::string> unsandboxed;

 private:
  void read_option(std::string_view option, const std::string& value) {
    if (option == "--add-dir") add_folder(value);
    if (option == "--settings" && text::trim(value).starts_with('{')) {
      read_json(value, "--settings", places_.project);
    } else if (option == "--settings") {
      const std::string path = os::normal_path(places_.project, value);
      read_file(path, os::parent_of(path));
    }
    if (option != "--disallowedTools" && option != "--disallowed-tools") return;
    // Rules are separated by commas or spaces, outside their parentheses.
    std::string rule;
    int depth = 0;
    for (const char c : value + ' ') {
      depth += c == '(' ? 1 : c == ')' ? -1 : 0;
      if (depth > 0 || (c != ' ' && c != ',')) {
        rule += c;
      } else if (!rule.empty()) {
        rules.push_back({std::exchange(rule, ""), std::string(option), places_.project});
      }
    }
  }

  void read_json(std::string_view source, const std::string& name, const std::string& root) {
    // Most files have none of these, and every call pays for parsing. UTF-16 has a NUL.
    if (!text::contains_any(source, R"("deny" "ask" "additionalDirectories" "sandbox" \u00)") &&
        !text::contains(source, '\0'))
      return;
    const auto settings = text::parse_json(text::without_bom(source));
    if (!settings) return static_cast<void>(unreadable = name);
    const Json& sandbox = text::field(*settings, "sandbox");
    if (sandbox.contains("enabled")) has_sandbox = text::flag_field(sandbox, "enabled");
    std::ranges::copy(text::strings_field(sandbox, "excludedCommands"),
                      std::back_inserter(unsandboxed));
    const Json& permissions = text::field(*settings, "permissions");
    for (const char* list : {"deny", "ask"}) {
      for (std::string& rule : text::strings_field(permissions, list))
        rules.push_back({std::move(rule), name, root});
    }
    for (const std::string& folder : text::strings_field(permissions, "additionalDirectories"))
      add_folder(folder);
  }

  void add_folder(const std::string& typed) {
    folders.push_back(typed == "~" || typed.starts_with("~/")
                          ? os::normal_path("/", places_.home + typed.substr(1))
                          : os::normal_path(places_.project, typed));
  }

  const effects::Places& places_;
  effects::Facts& facts_;
};

// Claude Code takes the user's shell if that is bash or zsh, and otherwise prefers zsh.
effects::Dialect dialect_of(effects::Facts& facts) {
  for (const char* name : {"CLAUDE_CODE_SHELL", "SHELL"}) {
    const std::string shell(os::base_name(facts.variable(name)));
    if (text::contains(shell, "zsh")) return effects::Dialect::zsh;
    if (text::contains(shell, "bash")) return effects::Dialect::bash;
  }
  for (const char* path :
       {"/bin/zsh", "/usr/bin/zsh", "/usr/local/bin/zsh", "/opt/homebrew/bin/zsh"}) {
    const effects::Entry::Kind kind = facts.entry(path).kind;
    if (kind == effects::Entry::Kind::file || kind == effects::Entry::Kind::link)
      return effects::Dialect::either;
  }
  return effects::Dialect::bash;
}

// Without the programs that it needs, the client runs commands with no sandbox.
bool runs_in_sandbox(const ScopeReader& scopes, const policy::Call& call) {
  const auto is_in_call = [&](const std::string& pattern) {
    return text::contains(call.command, pattern.substr(0, pattern.find_first_of(" :*")));
  };
  if (!scopes.has_sandbox || text::flag_field(call.input, "dangerouslyDisableSandbox") ||
      std::ranges::any_of(scopes.unsandboxed, is_in_call))
    return false;
#ifdef __linux__
  return !os::find_program("bwrap").empty() && !os::find_program("socat").empty();
#else
  return true;
#endif
}

}  // namespace

std::string user_folder() {
  const std::string_view moved = os::variable("CLAUDE_CONFIG_DIR");
  return moved.starts_with('/') ? std::string(moved) : os::home_directory() + "/.claude";
}

const std::string& user_folder(const effects::Places& places) {
  return places.agents.at("$CLAUDE");
}

AgentSettings settings_for(const policy::Event& event, const effects::Places& places,
                           effects::Facts& facts) {
  ScopeReader scopes(places, facts);
  for (const char* name : {"/settings.json", "/remote-settings.json"})
    scopes.read_file(user_folder(places) + name, user_folder(places));
  // A session in a subfolder also takes the settings at the top of the repository.
  for (std::string folder = places.project;
       !os::is_within(places.home, folder) || folder == places.project;
       folder = os::parent_of(folder)) {
    for (const char* name : {"/.claude/settings.json", "/.claude/settings.local.json"})
      scopes.read_file(folder + name, folder);
    if (folder == "/" || facts.entry(folder + "/.git").kind != effects::Entry::Kind::missing) break;
  }
  // In a linked worktree, the client takes the local settings of the main checkout.
  for (const std::string& folder : {places.project, event.cwd}) {
    const std::string tree = folder.starts_with('/') ? project::work_tree_of(facts, folder) : "";
    if (const std::string main = tree.empty() ? "" : project::main_checkout_of(facts, tree);
        main != tree)
      scopes.read_file(main + "/.claude/settings.local.json", main);
    if (event.cwd == places.project) break;
  }
  scopes.read_managed_preferences();
  if (const std::string managed(kManagedDirectory);
      facts.entry(managed).kind != effects::Entry::Kind::missing) {
    scopes.read_file(managed + "/managed-settings.json", managed);
    const std::string fragments = managed + "/managed-settings.d";
    for (const std::string& name : facts.names_in(fragments)) {
      if (name.ends_with(".json")) scopes.read_file(os::join_path(fragments, name), managed);
    }
  }
  scopes.read_command_line();

  const bool shell = event.call().kind == effects::ToolCall::Kind::shell;
  return {
      shell ? dialect_of(facts) : effects::Dialect::bash,
      std::move(scopes.folders),
      event.session.empty() ? "" : "CLAUDE_CODE_SESSION_ID=" + event.session,
      "",
      [rules = std::move(scopes.rules), unreadable = std::move(scopes.unreadable), cwd = event.cwd,
       &facts](const effects::ToolCall& call, const effects::Plan& plan) -> std::string {
        if (!unreadable.empty())
          return plan.layout.display(unreadable) +
                 " may hold rules, and is not JSON in UTF-8 of at most 1 MiB.";
        for (const PermissionRule& rule : rules) {
          if (covers(rule, call, plan, cwd, facts))
            return rule.text + " in " + plan.layout.display(rule.source) + " covers it.";
        }
        return "";
      },
      shell&& runs_in_sandbox(scopes, event.call()) ? Confining::by_sandbox : Confining::by_fence};
}

std::vector<std::string> instruction_files(const effects::Places& places, effects::Facts& facts) {
  std::vector<std::string> files{user_folder(places) + "/CLAUDE.md",
                                 std::string(kManagedDirectory) + "/CLAUDE.md"};
  for (const std::string_view folder : os::and_above(places.project)) {
    for (const char* name : {"CLAUDE.md", "CLAUDE.local.md", ".claude/CLAUDE.md", "AGENTS.md"})
      files.push_back(os::join_path(folder, name));
    if (os::is_within(places.home, folder)) break;
  }
  for (const std::string& rules :
       {places.project + "/.claude/rules", user_folder(places) + "/rules"}) {
    for (const std::string& name : facts.names_in(rules))
      files.push_back(os::join_path(rules, name));
  }
  return files;
}

std::vector<std::string> stored_schedules(const effects::Places& places, effects::Facts& facts) {
  const auto source = facts.contents(places.project + "/.claude/scheduled_tasks.json");
  const Json stored = text::parse_json(source.value_or("")).value_or(Json());
  std::vector<std::string> prompts;
  for (const Json& task : text::field(stored, "tasks"))
    prompts.push_back(text::string_field(task, "prompt"));
  return prompts;
}

}  // namespace agents::claude
