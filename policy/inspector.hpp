#pragma once

#include <span>
#include <string>
#include <string_view>
#include <utility>

#include "policy/assessment.hpp"
#include "policy/rulebook.hpp"
#include "policy/workspace.hpp"

namespace policy {

// A file or set of files that a call touches.
struct Target {
  std::string path;   // Real.
  std::string named;  // Before links were followed.
  // Set when the target is whatever lies below `path` with a name that matches this pattern.
  std::optional<std::string> below;
};

enum class WriteMode {
  create,   // touch: changes nothing that exists
  folder,   // mkdir: the same
  modify,   // appends, or edits in place
  replace,  // the old content is gone
  output,   // replaces, with something that can be built again
  tree,     // replaces a folder and anything in it
};

// Which findings of the class `unknown` are let pass. Ordered.
enum class Waiver {
  none,
  unfamiliar,  // Inside a task with a conventional name: programs and options that no pack lists.
  all,         // Inside a command that the user marked routine.
};

// Turns effects into findings. Shell commands and file tools report to the same few functions, so
// a rule holds however the effect is reached. Paths are absolute, and may have holes.
class Inspector {
 public:
  Inspector(const Rulebook& rules, Workspace& workspace, std::span<const std::string> made)
      : rules_(rules), workspace_(workspace), made_(made) {}

  void list(const Value& path);
  Value read(const Value& path);  // The content, as far as the line itself determines it.
  void read_matching(const Value& folder, std::string_view pattern);  // A search for named files.
  void write(const Value& path, WriteMode mode, const Value& content = unknown_value());
  void fill(const Value& path, const Value& content);  // What a file just written came to hold.
  void remove(const Value& path, bool recursive);
  void change_mode(const Value& path, bool recursive);
  void link(const Value& path, const Value& target);
  void move(const Value& from, const Value& to);

  // For a path given to something we cannot follow: asks if it is a secret or one of the guard's
  // files. With `write` it is known to be changed, and with `list` not to be shown.
  void mention(const Value& path, Effect::Kind use = Effect::Kind::read);

  // Each is true if the user marked the host or tool routine.
  bool connect(const std::string& host);
  bool use_tool(const std::string& name);
  void send(const std::string& host);

  void raise(std::string_view id, std::string detail);  // A built-in rule.
  void raise(const Rule& rule, std::string detail, Class at_most = Class::forbidden);
  void unfamiliar(std::string_view id, std::string detail);  // As `raise`, unless waived.
  void record(Effect effect);
  void record_fact(std::string fact);
  void record_definition(const std::string& name, std::string_view text);

  // Nothing if the path cannot be worked out.
  std::optional<std::vector<Target>> targets_of(const Value& path, bool follow_last);
  bool agent_made(const std::string& path) const;

  const Rulebook& rules() const { return rules_; }
  Workspace& workspace() const { return workspace_; }
  Assessment& assessment() { return assessment_; }

  size_t doubts() const { return doubts_; }  // How often something was found not to be routine.

  Waiver waiver = Waiver::none;
  bool guessing = false;  // The text may be no command at all: only harm counts, and only asks.
  bool remote = false;    // The command runs on another machine or in a container.

 private:
  struct Matched {
    bool routine = false;
    bool stopped = false;
  };

  Matched apply_path_rules(Effect::Kind kind, const Target& target, bool recursive);
  void apply_rules_to_found(Effect::Kind kind, const Target& target);
  bool apply_rules_by_name(Effect::Kind kind, const Value& path);
  bool apply_name_rules(std::string_view Rule::*patterns, const std::string& name);
  void write_target(const Target& target, WriteMode mode, const Value& content);
  void check_removal(const Target& target, bool recursive);

  const Rulebook& rules_;
  Workspace& workspace_;
  std::span<const std::string> made_;  // Files the agent made in earlier calls.
  Assessment assessment_;
  size_t doubts_ = 0;
};

// Sets a variable until the end of a block.
template <typename T>
class Scoped {
 public:
  Scoped(T& variable, T value)
      : variable_(variable), saved_(std::exchange(variable, std::move(value))) {}
  Scoped(const Scoped&) = delete;
  ~Scoped() { variable_ = std::move(saved_); }

 private:
  T& variable_;
  T saved_;
};

}  // namespace policy
