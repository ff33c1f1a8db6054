#include "agents/claude/setup/client.hpp"

#include <algorithm>

#include "agents/claude/scopes.hpp"
#include "agents/claude/settings.hpp"
#include "agents/claude/setup/commands.hpp"
#include "agents/claude/setup/registration.hpp"
#include "agents/registration/settings_file.hpp"
#include "os/temporary_folder.hpp"
#include "text/json.hpp"
#include "text/pattern.hpp"
#include "text/strings.hpp"

namespace agents::claude {
namespace {

bool is_projects(Scope scope) {
  return scope == Scope::project || scope == Scope::local;
}

// Until the user has trusted a project, its settings are read but its programs are not run.
bool may_run(bool trusted, Scope scope, const Json& handler) {
  return trusted || !is_projects(scope) || is_own_entry(handler);
}

RegistrationFile::Change changing_json(std::function<void(JsonText&)> change) {
  return [change = std::move(change)](const std::string& source) {
    JsonText file(source);
    const std::string before = file.source();
    change(file);
    return file.source() == before ? source : file.source();
  };
}

// What the settings change of the guard's variables.
void apply_variables(const Json& settings, std::string_view withheld, Environment& variables) {
  for (const auto& [name, value] : variables_in(settings)) {
    if (steers_guard(name) && !text::matches_any(withheld, name)) variables[name] = value;
  }
}

void check_server(const Examination& exam, const SettingsFiles& files) {
  std::vector<std::pair<Scope, ServerList>> lists;
  for (const Scope scope : {Scope::local, Scope::project, Scope::user})
    lists.emplace_back(scope, server_list(scope, exam.project));
  const std::string& plugin = files.back().plugin;
  if (!plugin.empty())
    lists.emplace_back(Scope::user, ServerList{plugin + "/.mcp.json", {"mcpServers"}});
  for (auto& [scope, list] : lists) {
    list.path.emplace_back(kProgramName);
    Json server;
    try {
      server = read_json_file(list.file).at(list.path);
    } catch (const std::runtime_error& error) {
      return exam.warn("browser", error.what(), "Correct the file.");
    }
    if (!server.is_object()) continue;
    const std::string named = "The MCP server in " + list.file;
    if (!server.contains("args")) server["args"] = Json::array();
    if (!may_run(!exam.untrusting, scope, server))
      return exam.warn("browser", named + " was not run: the project is not trusted.",
                       std::string(kTrustFix));
    const os::TemporaryFolder state;
    const auto done = exam.start(
        server, plugin,
        R"({"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-06-18",)"
        R"("capabilities":{},"clientInfo":{"name":"doctor","version":"1"}}})"
        "\n",
        state.path());
    const Json reply = text::parse_json(done ? done->output : "").value_or(Json());
    const Json& info = text::field(text::field(reply, "result"), "serverInfo");
    if (text::string_field(info, "name") == kProgramName)
      return exam.ok("browser", named + " answers its handshake.");
    return exam.warn("browser", named + " does not answer its handshake.",
                     "Run: " + registration().command("install", scope));
  }
  exam.warn("browser", "The MCP server is not registered, so the agent has no browser tools.",
            "Unless you chose --no-browser, run: jev-autopilot install");
}

class ClaudeRegistration final : public Registration {
 public:
  const Agent& agent() const override { return claude_code(); }

  ClientTraits traits() const override {
    return {{kHookEvents.begin(), kHookEvents.end()},
            "PreToolUse",
            "Bash",
            "A risky call asks you first.",
            "A session started with --bare, --safe-mode or --restricted has no guard.",
            true};
  }

  std::vector<RegistrationFile> files(const Installation& wanted) const override {
    // A project's files are committed, so they must not name this machine's path.
    const std::string program = wanted.scope == Scope::project ? "" : wanted.program;
    const Json sandbox = wanted.sandbox ? Json(true) : Json();
    const ServerList list = server_list(wanted.scope, wanted.project);
    const auto remove_servers = [=](JsonText& file) {
      remove_server(file, list.path);
      // Claude Code reads no server filed under a worktree's own path, but one may be there.
      if (wanted.scope == Scope::local)
        remove_server(file, {"projects", wanted.project, "mcpServers"});
    };
    std::vector<RegistrationFile> all{
        {settings_path(wanted.scope, wanted.project),
         "hooks" + (wanted.mode.empty() ? "" : ", mode " + wanted.mode) +
             (wanted.sandbox ? ", sandbox" : ""),
         changing_json([=](JsonText& file) { add_hooks(file, program, wanted.observe); }),
         changing_json(remove_hooks),
         true,
         {{{"permissions", "defaultMode"}, wanted.mode.empty() ? Json() : Json(wanted.mode)},
          {{"sandbox", "enabled"}, sandbox},
          {{"sandbox", "autoAllowBashIfSandboxed"}, sandbox}}},
        // An observer leaves the agent's tools as they are, and could approve no browser task.
        {list.file, "MCP server",
         changing_json([=](JsonText& file) { add_server(file, list.path, program); }),
         changing_json(remove_servers), wanted.browser && !wanted.observe}};
    std::ranges::move(command_files(wanted), std::back_inserter(all));
    return all;
  }

  std::vector<std::string> advice(const Installation& wanted) const override {
    std::vector<std::string> notes;
    if (const std::string why = wanted.sandbox ? why_sandbox_fails() : ""; !why.empty())
      notes.push_back("The sandbox is turned on but does not work yet: " + why + '.');
    if (text::one_of(wanted.mode, "default acceptEdits")) {
      notes.emplace_back(
          "At its next start, Claude Code may ask \"Make auto mode your default permission "
          "mode?\", with "
          "Yes selected. Answer No to keep the guard's approvals.");
    } else if (!wanted.observe) {
      notes.emplace_back(
          "In every mode the guard denies, asks, saves work for undo and fences code. In auto "
          "mode, "
          "approving is left to Claude Code. In the default and acceptEdits modes, the guard "
          "approves "
          "routine calls too.");
    }
    return notes;
  }

  void read_settings(Examination& exam) const override {
    Json state;
    try {
      state = read_json_file(client_state_path()).root();
    } catch (const std::runtime_error& error) {
      exam.warn("settings", error.what(), "Start claude, which offers to repair the file.");
    }
    const bool trusted = is_trusted(state, exam.folder);
    exam.environment["CLAUDE_PROJECT_DIR"] = exam.folder;
    apply_variables(state, "", exam.environment);
    if (!trusted) exam.untrusting = exam.environment;
    for (const SettingsFile& file : settings_files(exam.folder, exam.project)) {
      exam.settings_files.push_back(file.path);
      for (ListedHook& hook : guard_hooks(file.content)) {
        const bool runs = may_run(trusted, file.scope, hook.handler);
        exam.hooks.push_back({std::move(hook), file.path, file.scope, file.plugin, runs});
      }
      apply_variables(
          file.content,
          is_projects(file.scope) ? "HOME XDG_* PATH LD_* DYLD_* BASH_ENV CLAUDE_CONFIG_DIR" : "",
          exam.environment);
      if (!trusted && !is_projects(file.scope)) apply_variables(file.content, "", *exam.untrusting);
      for (const auto& [name, value] : variables_in(file.content)) {
        if (file.scope != Scope::user && steers_guard(name))
          exam.warn("overrides", file.path + " sets " + name + " for the guard.",
                    "If you did not mean it, take it out of 'env' there.");
      }
      if (file.fault.empty()) continue;
      exam.warn("settings",
                file.fault +
                    (file.scope == Scope::managed
                         ? ". Claude Code does not start with a managed file that it cannot parse."
                         : ". Claude Code ignores the file and the hooks in it."),
                "Correct the file; JSON allows no comments and no trailing commas.");
    }
  }

  void check_switches(Examination& exam) const override {
    check_hook_entries(exam);
    claude::check_switches(exam, settings_files(exam.folder, exam.project));
  }

  void check_client(Examination& exam) const override {
    const SettingsFiles files = settings_files(exam.folder, exam.project);
    check_acceptance(exam, files);
    check_mode(exam, files);
    check_sandbox(exam, files);
    check_server(exam, files);
  }
};

}  // namespace

const Registration& registration() {
  static constexpr ClaudeRegistration kRegistration;
  return kRegistration;
}

}  // namespace agents::claude
