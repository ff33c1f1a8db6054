#pragma once

#include <functional>
#include <string>
#include <vector>

#include "agents/claude/setup/files.hpp"
#include "agents/claude/setup/registration.hpp"
#include "jev/endpoint.hpp"

// Claude Code says nothing when it drops a hook, so each way of losing the guard is checked here,
// for a session started in the working directory.
namespace setup {

namespace claude = agents::claude;

struct Check {
  enum class Level { ok, warning, failure };  // A failure means that the guard is not in force.

  Level level;
  std::string topic;
  std::string finding;
  std::string fix;
};

struct ActiveHook : claude::RegisteredHook {
  const claude::SettingsFile* file;
  bool decides = false;  // On every call, for all that the checks so far have found.

  // Why a PreToolUse hook written this way does not get to decide every call; empty if it does.
  std::string gap() const;
};

// What the checks share. Until the user has trusted a project, its settings are read but neither
// its programs nor its endpoint are used.
struct Examination {
  explicit Examination(std::function<void(const Check&)> reporter);
  Examination(const Examination&) = delete;

  void ok(std::string topic, std::string finding) const;
  void warn(std::string topic, std::string finding, std::string fix) const;
  void fail(std::string topic, std::string finding, std::string fix) const;

  // Notes that these hooks are out of action. That is a failure unless another still decides.
  Check::Level lose(const std::function<bool(const ActiveHook&)>& affected);
  bool guarded() const;

  // The hook's environment: ours, and what the settings change of the guard's variables.
  claude::Environment environment(bool with_project) const;
  bool may_run(claude::Scope scope, const Json& handler) const;

  std::function<void(const Check&)> report;
  std::string folder;
  std::string project;
  std::vector<claude::SettingsFile> files;
  std::vector<ActiveHook> hooks;
  Json client_state;
  bool trusted = false;
};

std::vector<std::string> assignments_of(const claude::Environment& environment);
std::string install_command(claude::Scope scope);
std::string key_advice(const jev::Endpoint& endpoint);

void check_registration(const Examination& exam);
void check_switches(Examination& exam);
void check_mode(const Examination& exam);
void check_sandbox(const Examination& exam);
void check_samples(Examination& exam);
void check_server(const Examination& exam);
void check_client(Examination& exam);
void check_configuration(const Examination& exam);
void check_undo(const Examination& exam);

// Runs them all, reporting each finding as it comes.
void examine(const std::function<void(const Check&)>& report);

}  // namespace setup
