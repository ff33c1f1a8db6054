#pragma once

#include <map>
#include <optional>
#include <string>

#include "effects/programs/call.hpp"

// Named tasks: package scripts, make targets, just recipes, mise tasks and a project's scripts.
// Each is followed into its definition, inside a frame that bears its name.
namespace effects {

using Environment = std::map<std::string, std::string, std::less<>>;

// `scope` with the variables that a task's definition exports.
Scope with_environment(const Scope& scope, const Environment& environment);

// The variables of a .env file, each with an unknown value.
Environment names_in_dotenv(ProgramCall& call, const std::string& file);

// For a tool whose definitions are not read, such as rake or Gradle. With `conventional`, the
// tool's tasks are usually named as tests and builds are.
void follow_task_name(ProgramCall& call, const Value& name, bool conventional);

// Whether a shebang or a setting names something whose commands can be read as bash's.
bool names_shell(std::string_view runner);

// While it lives, steps belong to this task.
class TaskRun {
 public:
  // `file` defines it. `extras` are the arguments that the caller adds.
  TaskRun(ProgramCall& call, std::string name, const std::string& file, const Values& extras);

  // One piece of shell from the definition, run in `folder`, which is empty if it is not known.
  void run(const std::string& label, const Value& text, const std::string& folder,
           const Environment& environment = {}, Values arguments = {});

  // A piece in another language, or for another shell, where only plain harm can be seen.
  void run_foreign(const std::string& label, const Value& text, const std::string& folder);

  // No definition was found: only the name is left to go by.
  void undefined();

 private:
  ProgramCall& call_;
  std::string name_;
  Scoped<size_t> inside_;
};

// The nearest file with one of the space-separated `names`, here or in a folder above.
std::optional<std::string> find_manifest(ProgramCall& call, std::string_view names,
                                         bool search_upward);

// Its text, as people save it. Nothing if it cannot be read, which makes the plan opaque.
std::optional<std::string> manifest_text(ProgramCall& call, const std::string& file);

// `text`, followed by each argument in quotes.
Value with_arguments(std::string text, const Values& arguments);

}  // namespace effects
