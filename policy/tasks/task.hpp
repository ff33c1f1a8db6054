#pragma once

#include <map>
#include <optional>
#include <string>

#include "policy/command/call.hpp"

// Named tasks: package scripts, make targets, just recipes, mise tasks and a project's scripts.
// Each is judged by its definition. A conventional name, such as test or build, also lets pass
// programs and options that no pack lists, since running the project's tests runs its code in any
// case.
namespace policy {

using Environment = std::map<std::string, std::string, std::less<>>;

// `scope` with the variables that a task's definition exports.
Scope with_environment(const Scope& scope, const Environment& environment);

// The variables of a .env file, each with an unknown value.
Environment names_in_dotenv(Call& call, const std::string& file);

bool is_conventional(const std::string& name);

// Whether a command is too much to let pass in such a task: `kamal deploy`, or `node reset-db.js`.
bool sounds_consequential(const Call& call);

// For a tool whose definitions we do not read, such as rake or Gradle. Any name that sounds
// harmless passes, unless it must be `conventional`.
void judge_task_name(Call& call, const Value& name, bool conventional);

// Whether a shebang or a setting names something whose commands can be read as bash's.
bool names_shell(std::string_view runner);

// While it lives, commands are judged as part of this task.
class Task {
 public:
  // `file` defines it. `extras` are the arguments that the caller adds.
  Task(Call& call, std::string name, const std::string& file, const Values& extras);
  Task(const Task&) = delete;
  ~Task();

  // One piece of shell from the definition, run in `folder`, which is empty if it is not known.
  void run(const std::string& label, const Value& text, const std::string& folder,
           const Environment& environment = {}, Values arguments = {});

  // A piece in another language, or for another shell, where only plain harm can be seen.
  void run_foreign(const std::string& label, const Value& text, const std::string& folder);

  // No definition was found: only the name is left to go by.
  void undefined();

 private:
  Call& call_;
  std::string name_;
  Waiver outer_;
  size_t doubts_before_;
};

// The nearest file with one of the space-separated `names`, here or in a folder above.
std::optional<std::string> find_manifest(Call& call, std::string_view names, bool search_upward);

// Its text, as people save it. Nothing if it cannot be read, which is reported.
std::optional<std::string> manifest_text(Call& call, const std::string& file);

// `text`, followed by each argument in quotes.
Value with_arguments(std::string text, const Values& arguments);

}  // namespace policy
