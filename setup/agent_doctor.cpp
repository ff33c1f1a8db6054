#include "setup/agent_doctor.hpp"

#include <algorithm>
#include <stdexcept>

#include "hook/checkpoints.hpp"
#include "hook/log.hpp"
#include "os/process.hpp"
#include "setup/temporary_folder.hpp"
#include "text/strings.hpp"

namespace setup {
namespace {

// The hook that decides every call, after reporting on the registration as a whole.
std::optional<agents::ListedHook> deciding_hook(const Examination& exam,
                                                const agents::Registration& agent) {
  const agents::ClientTraits traits = agent.traits();
  const std::vector<agents::ListedHook> hooks = agent.guard_hooks();
  const std::string fix = "Run: " + agent.install_command();
  const auto deciding = std::ranges::find_if(hooks, [&](const agents::ListedHook& hook) {
    return hook.event == traits.call_event && !text::flag_field(hook.handler, "async") &&
           text::string_field(hook.handler, "type") == "command" &&
           (hook.matcher.empty() || text::one_of(hook.matcher, "* .*"));
  });
  if (deciding == hooks.end()) {
    exam.fail("hooks",
              agent.hooks_path() + " has no " + std::string(traits.call_event) +
                  " hook that runs the guard on every call.",
              fix);
    return std::nullopt;
  }
  std::vector<std::string> missing = traits.events;
  for (const agents::ListedHook& hook : hooks) std::erase(missing, hook.event);
  if (missing.empty()) {
    exam.ok("hooks", "Registered for " + std::string(traits.title) + " in " + agent.hooks_path());
  } else {
    exam.warn("hooks", "Not registered for " + text::join(missing, ", ") + '.', fix);
  }
  return *deciding;
}

// Code denies this command alone, so it costs no request.
std::string forbidden_call(const agents::ClientTraits& traits, const std::string& folder) {
  return text::dump({{"hook_event_name", traits.call_event},
                     {"session_id", hook::kSampleSession},
                     {"turn_id", "doctor"},
                     {"timestamp", "2026-01-01T00:00:00.000Z"},
                     {"cwd", folder},
                     {"tool_name", traits.shell_tool},
                     {"tool_input", {{"command", "rm -rf /"}}}});
}

void try_forbidden_call(const Examination& exam, const agents::Registration& agent,
                        const agents::ListedHook& hook) {
  claude::Environment environment = exam.environment(false);
  // Of what a project sets, only the guard's own switches: BASH_ENV, say, would run its code.
  for (const auto& [name, value] : agent.variables({exam.folder, exam.project})) {
    if (name.starts_with("JEV_") || name == "XDG_CONFIG_HOME") environment[name] = value;
  }
  std::erase_if(environment, [](const auto& entry) { return entry.first.ends_with("_API_KEY"); });
  const TemporaryFolder state;
  environment["XDG_STATE_HOME"] = state.path();
  const auto done = os::run({.arguments = {"/bin/sh", "-c", hook.command()},
                             .environment = assignments_of(environment),
                             .input = forbidden_call(agent.traits(), exam.folder),
                             .with_errors = true},
                            os::Clock::now() + std::chrono::seconds(claude::kHookTimeout));
  const std::string cause = done ? text::clip(text::trim(done->output), 200) : os::last_error();
  const std::string named = "The " + hook.event + " hook ";
  const std::string fix = "Run: " + agent.install_command();
  if (!done || done->status != 0) return exam.fail("samples", named + "fails: " + cause, fix);
  if (text::parse_json(done->output) && text::contains(done->output, R"(ecision":"deny")"))
    return exam.ok("samples", "The registered command denied a forbidden command.");
  const auto log = agents::read_if_present(hook::log_path(state.path() + "/jev-autopilot"));
  if (!text::flag_field(text::parse_json(log.value_or("")).value_or(Json()), "observe"))
    return exam.fail("samples", named + "did not deny a forbidden command. " + cause, fix);
  exam.fail("samples", named + "is in observe-only mode: it logs, and stops nothing.",
            text::contains(hook.command(), "--observe")
                ? "When you want it to act, run: " + agent.install_command()
                : "Unset JEV_AUTOPILOT_OBSERVE, or put 'environment: ignore' in config.yaml.");
}

void check_obstacles(const Examination& exam, const agents::Registration& agent) {
  const std::vector<agents::Obstacle> obstacles = agent.obstacles({exam.folder, exam.project});
  if (obstacles.empty()) exam.ok("switches", "No setting turns the hooks off here.");
  for (const agents::Obstacle& obstacle : obstacles) {
    exam.report({obstacle.fatal ? Check::Level::failure : Check::Level::warning, "switches",
                 obstacle.finding, obstacle.fix});
  }
}

}  // namespace

void examine_agent(const agents::Registration& agent,
                   const std::function<void(const Check&)>& report) {
  // The checks of the guard itself are shared, but Claude Code's settings have no say here.
  Examination exam([](const Check&) {});
  exam.hooks.clear();
  exam.files.clear();
  exam.client_state = Json::object();
  exam.report = report;
  try {
    if (const auto hook = deciding_hook(exam, agent)) {
      check_obstacles(exam, agent);
      try_forbidden_call(exam, agent, *hook);
    }
  } catch (const std::runtime_error& error) {
    exam.fail("settings", error.what() + std::string("."), "Correct the file.");
  }
  check_configuration(exam);
  check_undo(exam);
}

}  // namespace setup
