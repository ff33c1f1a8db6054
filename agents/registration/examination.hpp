#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "agents/json_text.hpp"
#include "os/environment.hpp"
#include "os/process.hpp"
#include "text/json.hpp"

namespace agents {

// Ordered: a later scope outranks an earlier one.
enum class Scope { user, project, local, managed };
std::string_view name_of(Scope scope);

// A hook in the agent's file, ours or the user's.
struct ListedHook {
  std::string event;
  std::string matcher;
  Json handler;
  JsonPath path;

  const std::string& command() const { return text::string_field(handler, "command"); }
  bool runs_guard() const;
  bool observes() const;
};

// One of our hooks that a session here would run.
struct ActiveHook : ListedHook {
  std::string file;
  Scope scope = Scope::user;
  std::string plugin;    // The plugin's folder, if it comes from one.
  bool may_run = true;   // False if a project that the user has not trusted chose the command.
  bool decides = false;  // On every call, for all that the checks so far have found.
};

struct Check {
  enum class Level { ok, warning, failure };  // A failure means that the guard is not in force.
  Level level;
  std::string topic;
  std::string finding;
  std::string fix;
};

// What the checks of `doctor` share, for a session started in `folder`.
struct Examination {
  std::function<void(const Check&)> report;
  std::string folder;
  std::string project;

  // Set by Registration::read_settings.
  std::vector<ActiveHook> hooks;
  std::vector<std::string> settings_files;
  os::Environment environment = os::whole_environment();  // The hook's.
  // The same without what a project sets, if the user has not trusted it: it may name an endpoint.
  std::optional<os::Environment> untrusting;

  void ok(std::string topic, std::string finding) const;
  void warn(std::string topic, std::string finding, std::string fix) const;
  void fail(std::string topic, std::string finding, std::string fix) const;

  // Notes that these hooks are out of action. That is a failure unless another still decides.
  Check::Level lose(const std::function<bool(const ActiveHook&)>& affected);
  bool guarded() const;

  // Starts a hook or a server as the agent would. Its state and log go to the folder `state`.
  std::optional<os::Exit> start(const Json& handler, const std::string& plugin,
                                const std::string& input, const std::string& state) const;
};

// Seconds. Jev's deadline and git's both fit, on a busy machine too.
inline constexpr int kHookTimeout = 15;
inline constexpr std::string_view kTrustFix =
    "If the project is yours, start the agent here and trust it.";

}  // namespace agents
