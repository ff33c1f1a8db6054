// How the guard gets into an agent, and how that agent can drop it again without a word. Whatever
// reads a file throws std::runtime_error, naming the file.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "agents/agent.hpp"
#include "agents/registration/examination.hpp"

namespace agents {

// What `install` is asked to put in the agent's files.
struct Installation {
  std::string program;
  std::string project;
  Scope scope = Scope::user;
  bool observe = false;
  bool browser = true;
  std::string mode;  // If it is empty, the agent's setting is left alone.
  bool sandbox = false;
};

// One of the agent's files, and how our entries get into its text and out again. A missing file is
// empty text.
struct RegistrationFile {
  using Change = std::function<std::string(const std::string&)>;
  std::string path;
  std::string subject;
  Change add;
  Change remove;
  bool wanted = true;  // If not, `install` takes our entries out.
  // The agent's own settings in it that an option can set. Null leaves one alone.
  std::vector<std::pair<JsonPath, Json>> settings;
};

struct ClientTraits {
  std::vector<std::string> events;
  std::string_view call_event;  // The one of `events` that can stop a call.
  std::string_view shell_tool;
  std::string_view notes;    // What someone who installs should know.
  std::string_view caveat;   // How a session can still be unguarded, though `doctor` is content.
  bool has_options = false;  // --scope, --mode and --sandbox apply to it.
};

class Registration {
 public:
  virtual const Agent& agent() const = 0;
  virtual ClientTraits traits() const = 0;

  // The first holds the hooks.
  virtual std::vector<RegistrationFile> files(const Installation& wanted) const = 0;
  // Paragraphs for someone who has just installed.
  virtual std::vector<std::string> advice(const Installation&) const { return {}; }

  // The agent's part in `doctor`, in this order.
  virtual void read_settings(Examination& exam) const = 0;
  virtual void check_switches(Examination& exam) const = 0;  // Whatever turns hooks off.
  virtual void check_client(Examination&) const {}

  virtual std::string folder() const;  // Of the user's settings.
  std::string command(std::string_view verb,
                      Scope scope = Scope::user) const;  // "jev-autopilot install"

 protected:
  ~Registration() = default;
  std::string line_for(const Installation& wanted) const;  // A shell line that starts the guard.
};

// A link to the folder of the programs, by which an entry that a team shares finds them.
std::string programs_link();

// What the variable names, made absolute, or else `otherwise`.
std::string path_from_variable(const char* variable, const std::string& otherwise);
// A missing file is an empty object.
Json read_agent_settings(const std::string& path, Comments comments);

}  // namespace agents
