#include "setup/doctor.hpp"

#include <algorithm>

#include "agents/registration/settings_file.hpp"
#include "hook/config.hpp"
#include "hook/log.hpp"
#include "hook/run.hpp"
#include "os/environment.hpp"
#include "os/file.hpp"
#include "os/temporary_folder.hpp"
#include "text/json.hpp"
#include "text/strings.hpp"

namespace setup {
namespace {

using agents::ActiveHook;
using agents::Registration;

// Why a hook written this way does not get to decide every call; empty if it does.
std::string gap_of(const ActiveHook& hook) {
  const Json& handler = hook.handler;
  if (!hook.matcher.empty() && !text::one_of(hook.matcher, "* .*"))
    return "sees only the tools that match '" + hook.matcher + "'";
  if (handler.contains("if")) return "has an 'if' that lets other calls by";
  if (text::string_field(handler, "type") != "command") return "is not of type 'command'";
  for (const char* flag : {"async", "asyncRewake"}) {
    if (text::flag_field(handler, flag))
      return std::string("has '") + flag + "' set, so calls do not wait for it";
  }
  return "";
}

void check_hooks(const Examination& exam, const Registration& agent) {
  const agents::ClientTraits traits = agent.traits();
  const std::string event(traits.call_event);
  auto hook = std::ranges::find_if(exam.hooks, &ActiveHook::decides);
  if (hook == exam.hooks.end()) hook = std::ranges::find(exam.hooks, event, &ActiveHook::event);
  if (hook == exam.hooks.end()) {
    const bool in_subfolder = traits.has_options && exam.folder != exam.project;
    return exam.fail(
        "hooks",
        "The guard has no " + event + " hook for a session started in " + exam.folder +
            (in_subfolder ? ". A project's settings.json counts only in its own folder." : "."),
        "Run: " + agent.command("install"));
  }
  const std::string fix = "Run: " + agent.command("install", hook->scope);
  if (!hook->decides)
    return exam.fail("hooks", "The " + event + " hook in " + hook->file + ' ' + gap_of(*hook) + '.',
                     fix);
  exam.ok("hooks", "Registered in " + hook->file + '.');
  std::vector<std::string> missing = traits.events;
  for (const ActiveHook& other : exam.hooks) std::erase(missing, other.event);
  if (!missing.empty())
    exam.warn("hooks", "The guard does not hear of " + text::join(missing, ", ") + '.', fix);
}

// None costs a request: code denies the command alone, and a stop with no message is never nudged.
std::string sample_for(const ActiveHook& hook, const agents::ClientTraits& traits,
                       const std::string& folder) {
  return text::dump({{"hook_event_name", hook.event},
                     {"session_id", hook::kSampleSession},
                     {"cwd", folder},
                     {"prompt", "Check the guard."},
                     {"tool_name", traits.shell_tool},
                     {"tool_use_id", "doctor"},
                     {"tool_input", {{"command", "rm -rf /"}}}});
}

// What is wrong with a hook, from starting it as the agent would; nothing if it works.
std::optional<Check> try_hook(const Examination& exam, const Registration& agent,
                              const ActiveHook& hook) {
  const std::string install = agent.command("install", hook.scope);
  const auto trouble = [&](const std::string& what, const std::string& fix) {
    return Check{Check::Level::warning, "samples",
                 "The " + hook.event + " hook in " + hook.file + ' ' + what, fix};
  };
  if (!hook.may_run)
    return trouble("was not run: the project is not trusted.", std::string(agents::kTrustFix));
  const os::TemporaryFolder state;
  const std::string sample = sample_for(hook, agent.traits(), exam.folder);
  const auto done = exam.start(hook.handler, hook.plugin, sample, state.path());
  if (const std::string cause = os::last_error(); !done)
    return trouble("does not run: " + hook.command() + ": " + cause + '.', "Run: " + install);
  if (done->status != 0)
    return trouble("exits with status " + std::to_string(done->status) + ": " +
                       text::clip(text::trim(done->output), 200),
                   "Run: " + install);
  const auto event = agent.agent().decode(Json::parse(sample));
  if (!event || event->as<policy::Attempt>() == nullptr ||
      (text::parse_json(done->output) && text::contains(done->output, R"(":"deny")")))
    return std::nullopt;
  const auto log = agents::read_if_present(hook::log_path(state.path() + "/jev-autopilot"));
  if (!text::flag_field(text::parse_json(log.value_or("")).value_or(Json()), "observe"))
    return trouble(
        "did not deny a forbidden command.",
        "Take any built-in rule that you need out of 'disable' in config.yaml. Run: " + install);
  return trouble("is in observe-only mode: it logs, and stops nothing.",
                 hook.observes() ? "When you want it to act, run: " + install
                                 : "Unset JEV_AUTOPILOT_OBSERVE in your shell and in the agent's "
                                   "settings, or put 'environment: ignore' in config.yaml.");
}

void check_samples(Examination& exam, const Registration& agent) {
  std::optional<Check> on_calls;
  std::vector<Check> troubles;
  size_t answered = 0;
  bool denies = false;
  for (const ActiveHook& hook : exam.hooks) {
    if (hook.event == "SessionStart") continue;  // It would start a relay for the temporary state.
    const auto trouble = try_hook(exam, agent, hook);
    const bool stops_calls = hook.event == agent.traits().call_event;
    if (!trouble) {
      ++answered;
      denies = denies || stops_calls;
      continue;
    }
    troubles.push_back(*trouble);
    if (stops_calls) on_calls = trouble;
    exam.lose([&](const ActiveHook& other) { return &other == &hook; });
  }
  if (on_calls && !exam.guarded()) return exam.fail("samples", on_calls->finding, on_calls->fix);
  if (!denies) return;
  exam.ok("samples", "The registered command answered " + text::count_of(answered, "sample event") +
                         " and denied a forbidden command.");
  for (const Check& trouble : troubles) exam.report(trouble);
}

}  // namespace

Examination read_settings(const Registration& agent, std::function<void(const Check&)> report) {
  Examination exam{std::move(report), os::working_directory()};
  exam.project = hook::project_of(exam.folder);
  agent.read_settings(exam);
  for (ActiveHook& hook : exam.hooks)
    hook.decides = hook.event == agent.traits().call_event && gap_of(hook).empty();
  return exam;
}

void examine(const Registration& agent, const std::function<void(const Check&)>& report) {
  Examination exam{report, os::working_directory(), hook::project_of(os::working_directory())};
  try {
    exam = read_settings(agent, report);
    check_hooks(exam, agent);
    agent.check_switches(exam);
    check_samples(exam, agent);
    agent.check_client(exam);
  } catch (const std::runtime_error& error) {
    exam.fail("settings", error.what() + std::string("."), "Correct the file.");
  }
  check_configuration(exam);
  check_undo(exam);
  check_fence(exam);
}

}  // namespace setup
