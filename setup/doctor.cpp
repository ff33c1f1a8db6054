#include "setup/doctor.hpp"

#include <algorithm>
#include <stdexcept>

#include "agents/claude/settings.hpp"
#include "effects/pattern.hpp"
#include "hook/config.hpp"
#include "os/environment.hpp"
#include "text/strings.hpp"

extern char** environ;

namespace setup {
namespace {

bool is_project_scope(claude::Scope scope) {
  return scope == claude::Scope::project || scope == claude::Scope::local;
}

}  // namespace

std::string ActiveHook::gap() const {
  if (!matcher.empty() && !text::one_of(matcher, "* .*"))
    return "sees only the tools that match '" + matcher + "'";
  if (handler.contains("if")) return "has an 'if' that lets other calls by";
  if (text::string_field(handler, "type") != "command") return "is not of type 'command'";
  for (const char* flag : {"async", "asyncRewake"}) {
    if (text::flag_field(handler, flag))
      return std::string("has '") + flag + "' set, so calls do not wait for it";
  }
  return "";
}

Examination::Examination(std::function<void(const Check&)> reporter)
    : report(std::move(reporter)),
      folder(os::working_directory()),
      project(hook::project_of(folder)),
      files(claude::settings_files(folder, project)) {
  for (const claude::SettingsFile& file : files) {
    for (claude::RegisteredHook& hook : claude::guard_hooks(file.content))
      hooks.push_back({std::move(hook), &file});
  }
  for (ActiveHook& hook : hooks) hook.decides = hook.event == "PreToolUse" && hook.gap().empty();
  try {
    client_state = claude::read_json_file(claude::client_state_path()).root();
  } catch (const std::runtime_error& error) {
    warn("settings", error.what(), "Start claude, which offers to repair the file.");
  }
  trusted = claude::is_trusted(client_state, folder);
}

void Examination::ok(std::string topic, std::string finding) const {
  report({Check::Level::ok, std::move(topic), std::move(finding)});
}

void Examination::warn(std::string topic, std::string finding, std::string fix) const {
  report({Check::Level::warning, std::move(topic), std::move(finding), std::move(fix)});
}

void Examination::fail(std::string topic, std::string finding, std::string fix) const {
  report({Check::Level::failure, std::move(topic), std::move(finding), std::move(fix)});
}

Check::Level Examination::lose(const std::function<bool(const ActiveHook&)>& affected) {
  for (ActiveHook& hook : hooks) hook.decides = hook.decides && !affected(hook);
  return guarded() ? Check::Level::warning : Check::Level::failure;
}

bool Examination::guarded() const {
  return std::ranges::any_of(hooks, &ActiveHook::decides);
}

claude::Environment Examination::environment(bool with_project) const {
  claude::Environment variables;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string_view assignment = *entry;
    if (const size_t sign = assignment.find('='); sign != std::string_view::npos)
      variables.emplace(assignment.substr(0, sign), assignment.substr(sign + 1));
  }
  const auto apply = [&](const Json& settings, std::string_view withheld) {
    for (const auto& [name, value] : claude::variables_in(settings)) {
      if (claude::steers_guard(name) && !effects::matches_any(withheld, name, " "))
        variables[name] = value;
    }
  };
  apply(client_state, "");
  for (const claude::SettingsFile& file : files) {
    if (!is_project_scope(file.scope)) {
      apply(file.content, "");
    } else if (with_project) {
      apply(file.content, "HOME XDG_* PATH LD_* DYLD_* BASH_ENV CLAUDE_CONFIG_DIR");
    }
  }
  variables["CLAUDE_PROJECT_DIR"] = folder;
  return variables;
}

bool Examination::may_run(claude::Scope scope, const Json& handler) const {
  return trusted || !is_project_scope(scope) || claude::is_own_entry(handler);
}

std::vector<std::string> assignments_of(const claude::Environment& environment) {
  std::vector<std::string> assignments;
  for (const auto& [name, value] : environment)
    assignments.push_back(std::string(name).append("=").append(value));
  return assignments;
}

std::string install_command(claude::Scope scope) {
  return "jev-autopilot install" +
         (is_project_scope(scope) ? " --scope " + std::string(name_of(scope)) : "");
}

void examine(const std::function<void(const Check&)>& report) {
  Examination exam(report);
  check_registration(exam);
  check_switches(exam);
  check_samples(exam);
  check_client(exam);
  check_mode(exam);
  check_sandbox(exam);
  check_configuration(exam);
  check_undo(exam);
  check_server(exam);
}

}  // namespace setup
