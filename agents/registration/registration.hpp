#pragma once

#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "agents/json_text.hpp"

// How the guard gets into an agent other than Claude Code, and how that agent can drop it again
// without a word. Whatever reads a file throws std::runtime_error, naming the file.
namespace agents {

// What the registered hooks are to run.
struct GuardCommand {
  std::string program;
  bool observe = false;
};

// One of the agent's files, and how our entries get into its text and out again. A missing file is
// empty text.
struct RegistrationFile {
  using Change = std::function<std::string(const std::string&)>;

  std::string path;
  std::string subject;
  Change add;
  Change remove;
};

// A hook in the agent's file, ours or the user's.
struct ListedHook {
  std::string event;
  std::string matcher;
  Json handler;
  JsonPath path;

  const std::string& command() const { return text::string_field(handler, "command"); }
  bool runs_guard() const;
};

// A reason why a session would be unguarded or, unless it is `fatal`, less guarded.
struct Obstacle {
  bool fatal;
  std::string finding;
  std::string fix;
};

// Where a session would start.
struct SessionPlace {
  std::string folder;
  std::string project;
};

struct ClientTraits {
  std::string_view name;  // After --agent, and of the client's program.
  std::string_view title;
  std::vector<std::string> events;
  std::string_view call_event;  // The one of `events` that can stop a call.
  std::string_view shell_tool;
  std::string_view notes;  // What someone who installs should know.
};

class Registration {
 public:
  virtual ~Registration() = default;

  virtual ClientTraits traits() const = 0;
  virtual std::string folder() const;  // Of the user's settings.
  virtual std::string hooks_path() const = 0;
  virtual std::vector<RegistrationFile> files(const GuardCommand& guard) const = 0;
  virtual std::vector<ListedHook> guard_hooks() const = 0;
  virtual std::vector<Obstacle> obstacles(const SessionPlace& place) const = 0;

  // Those of the guard's variables that the agent would add to the hook's environment.
  virtual std::map<std::string, std::string> variables(const SessionPlace&) const { return {}; }

  std::string install_command() const;

 protected:
  // A shell line that starts the guard for this agent.
  std::string line_for(const GuardCommand& guard) const;
};

// What the variable names, made absolute, or else `otherwise`.
std::string path_from_variable(const char* variable, const std::string& otherwise);

// A missing file is an empty object.
Json read_agent_settings(const std::string& path, Comments comments);

}  // namespace agents
