#include "setup/doctor.hpp"

#include <unistd.h>

#include <cstdlib>
#include <filesystem>
#include <stdexcept>

#include "hook/config.hpp"
#include "os/environment.hpp"
#include "os/file.hpp"
#include "policy/claude_settings.hpp"
#include "policy/path.hpp"
#include "policy/pattern.hpp"
#include "text/strings.hpp"

extern char** environ;

namespace setup {
namespace {

bool is_project_scope(Scope scope) {
  return scope == Scope::project || scope == Scope::local;
}

}  // namespace

Examination::Examination(std::function<void(const Check&)> reporter)
    : report(std::move(reporter)),
      folder(os::working_directory()),
      project(hook::project_of(folder)),
      files(settings_files(folder, project)) {
  for (const SettingsFile& file : files) {
    for (RegisteredHook& hook : guard_hooks(file.content))
      hooks.push_back({std::move(hook), &file});
  }
  try {
    client_state = read_json_file(client_state_path()).root();
  } catch (const std::runtime_error& error) {
    warn("settings", error.what(), "Start claude, which offers to repair the file.");
  }
  trusted = is_trusted(client_state, folder);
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

Environment Examination::environment(bool with_project) const {
  Environment variables;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string name(*entry, std::string_view(*entry).find('=') + 1);
    if (!name.empty()) variables.emplace(name.substr(0, name.size() - 1), *entry + name.size());
  }
  for (const SettingsFile& file : files) {
    if (is_project_scope(file.scope) && !with_project) continue;
    for (const auto& [name, value] : text::field(file.content, "env").items()) {
      const bool withheld =
          is_project_scope(file.scope) &&
          policy::matches_any("HOME XDG_* PATH LD_* DYLD_* BASH_ENV CLAUDE_CONFIG_DIR", name, " ");
      if (policy::steers_guard(name) && !withheld)
        variables[name] = value.is_string() ? value.get<std::string>() : text::dump(value);
    }
  }
  variables["CLAUDE_PROJECT_DIR"] = project;
  return variables;
}

bool Examination::may_run(Scope scope, const Json& handler) const {
  return trusted || !is_project_scope(scope) ||
         text::string_field(handler, "command") == os::executable_path();
}

TemporaryFolder::TemporaryFolder()
    : path_(std::filesystem::temp_directory_path() / "jev-autopilot-XXXXXX") {
  if (mkdtemp(path_.data()) == nullptr) throw std::runtime_error(path_ + ": " + os::last_error());
}

TemporaryFolder::~TemporaryFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

std::vector<std::string> assignments_of(const Environment& environment) {
  std::vector<std::string> assignments;
  for (const auto& [name, value] : environment)
    assignments.push_back(std::string(name).append("=").append(value));
  return assignments;
}

std::string install_command(Scope scope) {
  return "jev-autopilot install" +
         (is_project_scope(scope) ? " --scope " + std::string(name_of(scope)) : "");
}

void examine(const std::function<void(const Check&)>& report) {
  const Examination exam(report);
  for (const auto check : {check_registration, check_switches, check_samples, check_client,
                           check_mode, check_configuration, check_server}) {
    check(exam);
  }
}

}  // namespace setup
