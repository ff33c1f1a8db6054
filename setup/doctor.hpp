#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "jev/endpoint.hpp"
#include "setup/claude_files.hpp"
#include "setup/registration.hpp"

// Claude Code says nothing when it drops a hook, so each way of losing the guard is checked here,
// for a session started in the working directory.
namespace setup {

struct Check {
  enum class Level { ok, warning, failure };  // A failure means that the guard is not in force.

  Level level;
  std::string topic;
  std::string finding;
  std::string fix;
};

using Environment = std::map<std::string, std::string, std::less<>>;

struct ActiveHook : RegisteredHook {
  const SettingsFile* file;
};

// What the checks share. Until the user has trusted a project, its settings are read but neither
// its programs nor its endpoint are used.
struct Examination {
  explicit Examination(std::function<void(const Check&)> reporter);
  Examination(const Examination&) = delete;

  void ok(std::string topic, std::string finding) const;
  void warn(std::string topic, std::string finding, std::string fix) const;
  void fail(std::string topic, std::string finding, std::string fix) const;

  // The hook's environment: ours, and what the settings change of the guard's variables.
  Environment environment(bool with_project) const;
  bool may_run(Scope scope, const Json& handler) const;

  std::function<void(const Check&)> report;
  std::string folder;
  std::string project;
  std::vector<SettingsFile> files;
  std::vector<ActiveHook> hooks;
  Json client_state;
  bool trusted = false;
};

// A private folder that is removed with its contents.
class TemporaryFolder {
 public:
  TemporaryFolder();
  TemporaryFolder(const TemporaryFolder&) = delete;
  ~TemporaryFolder();

  const std::string& path() const { return path_; }

 private:
  std::string path_;
};

std::vector<std::string> assignments_of(const Environment& environment);
std::string install_command(Scope scope);
std::string key_advice(const jev::Endpoint& endpoint);

void check_registration(const Examination& exam);
void check_switches(const Examination& exam);
void check_mode(const Examination& exam);
void check_samples(const Examination& exam);
void check_server(const Examination& exam);
void check_client(const Examination& exam);
void check_configuration(const Examination& exam);

// Runs them all, reporting each finding as it comes.
void examine(const std::function<void(const Check&)>& report);

}  // namespace setup
