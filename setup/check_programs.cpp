// Starts what is registered, the way Claude Code would.
#include "hook/checkpoints.hpp"
#include "hook/log.hpp"
#include "os/environment.hpp"
#include "os/process.hpp"
#include "setup/doctor.hpp"
#include "setup/temporary_folder.hpp"
#include "text/strings.hpp"

namespace setup {
namespace {

constexpr std::string_view kTrustFix = "If the project is yours, start claude here and trust it.";

// Its state and log go to `state`, so the user's own hear nothing of this.
std::optional<os::Exit> start_registered(const Examination& exam, const Json& handler,
                                         const std::string& plugin, const std::string& input,
                                         const std::string& state) {
  claude::Environment environment = exam.environment(true);
  environment["XDG_STATE_HOME"] = state;
  // The project may have named the endpoint.
  if (!exam.trusted)
    std::erase_if(environment, [](const auto& entry) { return entry.first.ends_with("_API_KEY"); });
  std::string command = text::string_field(handler, "command");
  std::vector<std::string> arguments{"/bin/sh", "-c", command};
  if (handler.contains("args")) {
    command = text::replace_all(command, "${CLAUDE_PROJECT_DIR}", exam.folder);
    command = text::replace_all(command, "${CLAUDE_PLUGIN_ROOT}", plugin);
    arguments = text::strings_field(handler, "args");
    arguments.insert(arguments.begin(),
                     text::contains(command, "/") ? command : os::find_program(command));
  }
  return os::run({.arguments = arguments,
                  .environment = assignments_of(environment),
                  .input = input,
                  .with_errors = true},
                 os::Clock::now() + std::chrono::seconds(claude::kHookTimeout));
}

bool is_call(std::string_view event) {
  return text::one_of(event, "PreToolUse PreSkillShellCommand PermissionRequest");
}

// None costs a request: code denies the command alone, and a stop in plan mode is never nudged.
std::string sample_for(const std::string& event, const std::string& folder) {
  return text::dump({{"hook_event_name", event},
                     {"session_id", hook::kSampleSession},
                     {"cwd", folder},
                     {"permission_mode", event == "Stop" ? "plan" : "default"},
                     {"prompt", "Check the guard."},
                     {"tool_name", "Bash"},
                     {"tool_use_id", "doctor"},
                     {"tool_input", {{"command", is_call(event) ? "rm -rf /" : "true"}}}});
}

struct Trouble {
  std::string finding;
  std::string fix;
};

std::optional<Trouble> try_hook(const Examination& exam, const ActiveHook& hook) {
  const std::string named = "The " + hook.event + " hook in " + hook.file->path + ' ';
  const std::string fix = "Run: " + install_command(hook.file->scope);
  if (!exam.may_run(hook.file->scope, hook.handler))
    return Trouble{named + "was not run: the project is not trusted.", std::string(kTrustFix)};
  const TemporaryFolder state;
  const auto done = start_registered(exam, hook.handler, hook.file->plugin,
                                     sample_for(hook.event, exam.folder), state.path());
  if (!done) {
    const std::string cause = os::last_error();
    return Trouble{
        named + "does not run: " + text::string_field(hook.handler, "command") + ": " + cause + '.',
        fix};
  }
  if (done->status != 0) {
    return Trouble{named + "exits with status " + std::to_string(done->status) + ": " +
                       text::clip(text::trim(done->output), 200),
                   fix};
  }
  const Json output = text::parse_json(done->output).value_or(Json());
  const Json& verdict = text::field(output, "hookSpecificOutput");
  if (!is_call(hook.event) || text::field(verdict, "permissionDecision") == "deny" ||
      text::field(text::field(verdict, "decision"), "behavior") == "deny") {
    return std::nullopt;
  }
  const auto log = agents::read_if_present(hook::log_path(state.path() + "/jev-autopilot"));
  if (!text::flag_field(text::parse_json(log.value_or("")).value_or(Json()), "observe"))
    return Trouble{named + "did not deny a forbidden command.",
                   "Take any built-in rule that you need out of 'disable' in config.yaml. " + fix};
  return Trouble{named + "is in observe-only mode: it logs, and stops nothing.",
                 hook.observes()
                     ? "When you want it to act, run: " + install_command(hook.file->scope)
                     : "Unset JEV_AUTOPILOT_OBSERVE in your shell and in the settings' 'env', "
                       "or put 'environment: ignore' in config.yaml."};
}

}  // namespace

void check_samples(Examination& exam) {
  std::optional<Trouble> on_calls;
  std::vector<Trouble> lesser;
  size_t answered = 0;
  bool denies = false;
  for (const ActiveHook& hook : exam.hooks) {
    // It would start a relay for the temporary state.
    if (hook.event == "SessionStart") continue;
    const auto trouble = try_hook(exam, hook);
    if (!trouble) {
      ++answered;
      denies = denies || hook.event == "PreToolUse";
      continue;
    }
    lesser.push_back(*trouble);
    if (hook.event == "PreToolUse") on_calls = trouble;
    exam.lose([&](const ActiveHook& other) { return &other == &hook; });
  }
  if (on_calls && !exam.guarded()) return exam.fail("samples", on_calls->finding, on_calls->fix);
  if (!denies) return;
  exam.ok("samples", "The registered command answered " + text::count_of(answered, "sample event") +
                         " and denied a forbidden command.");
  for (const Trouble& trouble : lesser) exam.warn("samples", trouble.finding, trouble.fix);
}

void check_server(const Examination& exam) {
  std::vector<std::pair<claude::Scope, claude::ServerList>> lists;
  for (const claude::Scope scope :
       {claude::Scope::local, claude::Scope::project, claude::Scope::user})
    lists.emplace_back(scope, claude::server_list(scope, exam.project));
  const std::string& plugin = exam.files.back().plugin;
  if (!plugin.empty())
    lists.emplace_back(claude::Scope::user,
                       claude::ServerList{plugin + "/.mcp.json", {"mcpServers"}});
  for (auto& [scope, list] : lists) {
    list.path.emplace_back(agents::kProgramName);
    Json server;
    try {
      server = claude::read_json_file(list.file).at(list.path);
    } catch (const std::runtime_error& error) {
      return exam.warn("browser", error.what(), "Correct the file.");
    }
    if (!server.is_object()) continue;
    const std::string named = "The MCP server in " + list.file;
    if (!server.contains("args")) server["args"] = Json::array();
    if (!exam.may_run(scope, server))
      return exam.warn("browser", named + " was not run: the project is not trusted.",
                       std::string(kTrustFix));
    const TemporaryFolder state;
    const auto done = start_registered(
        exam, server, plugin,
        R"({"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-06-18",)"
        R"("capabilities":{},"clientInfo":{"name":"doctor","version":"1"}}})"
        "\n",
        state.path());
    const Json reply = text::parse_json(done ? done->output : "").value_or(Json());
    const Json& info = text::field(text::field(reply, "result"), "serverInfo");
    if (text::string_field(info, "name") == agents::kProgramName)
      return exam.ok("browser", named + " answers its handshake.");
    return exam.warn("browser", named + " does not answer its handshake.",
                     "Run: " + install_command(scope));
  }
  exam.warn("browser", "The MCP server is not registered, so the agent has no browser tools.",
            "Unless you chose --no-browser, run: jev-autopilot install");
}

}  // namespace setup
