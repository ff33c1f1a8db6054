#pragma once

#include <deque>
#include <optional>
#include <set>
#include <string>

#include "effects/files/forecaster.hpp"
#include "effects/shell/scope.hpp"
#include "shell/parse.hpp"

namespace effects {

// Follows shell text without running it, and adds what each command would do to the plan. Both
// sides of a condition are followed unless its outcome is plain from the text.
class Interpreter : public Forecaster {
 public:
  explicit Interpreter(Forecast& under_way) : Forecaster{under_way} {}

  // The line the agent wrote. Code in it that cannot be reached is followed all the same.
  void run_line(std::string_view source, const std::string& cwd);

  // Text for the current shell, as from `eval`, and for a new one, as from `sh -c`.
  Flow run_text(const Value& source, const Scope& scope, Io io);
  void run_child(const Value& source, const Scope& scope, Values arguments, Io io);

  // The same for a script or task on disk, in which only what can be reached counts.
  Flow run_sourced(const std::string& name, const Value& source, const Scope& scope, Io io);
  void run_definition(const std::string& name, const Value& source, const Scope& scope,
                      Values arguments, Io io);

  void run_subshell(const shell::Node& node, const Scope& scope, Io io);
  Flow run_words(const Values& words, const Scope& scope, Io io, bool with_functions = true);

  // The three ways out. Each takes the world with it, unless there is nothing to leave.
  Flow leave_shell(const Scope& scope, Io io);
  Flow leave_function(const Scope& scope);
  Flow leave_loop(const Scope& scope);

  // Sets a variable, with an opaque step for one that changes how programs behave.
  Scope assign(const Scope& scope, const std::string& name, Values items, bool exported = false);

  // bash runs a substitution that it finds in a subscript, even in text that was quoted.
  void check_subscripts(const Value& text);

  // The path at which `content` can be read: /dev/fd/N.
  Value open_descriptor(std::optional<int> number, const Value& content);

  bool in_definition() const { return !definitions_.empty(); }
  bool is_running(const std::string& definition) const { return definitions_.contains(definition); }

  // One more level of a command inside a command. Throws TooComplex.
  [[nodiscard]] Scoped<int> deeper();

 private:
  using Node = shell::Node;

  const shell::Script* parse(const Value& source);
  Flow run(const Node& node, const Worlds& worlds, Io io);
  Flow run_branch(const Node& node, const Worlds& worlds, const Worlds& otherwise, Io io);
  Flow run_compound(const Node& node, const Scope& scope, Io io);
  Flow run_list(const Node& node, const Scope& scope, Io io);
  Flow run_pipeline(const Node& node, const Scope& scope, Io io);
  Flow run_conditional(const Node& node, const Scope& scope, Io io);
  Flow run_loop(const Node& node, const Scope& scope, Io io);
  Flow run_for_each(const Node& node, Scope scope, Io io);
  Flow run_case(const Node& node, Scope scope, Io io);
  Worlds run_loop_body(const Node& body, const Worlds& worlds, const Worlds& otherwise, Io io);
  void run_traps(const Worlds& worlds, Io io);

  // In simple_command.cpp.
  Flow run_redirected(const Node& node, Scope scope, Io io, const Values* words);
  Flow run_simple(const Node& node, Scope scope, Io io);
  Flow run_assigned(const Node& node, Scope scope, Io io, const Values& words);
  Flow run_declaration(const Node& node, Scope scope, Io io);
  Flow run_function(const Node& function, const Values& words, const Scope& scope, Io io);

  std::deque<shell::Script> scripts_;  // Functions point into them.
  std::set<std::string> definitions_;  // Those being run.
  std::set<const Node*> running_;      // Functions.
  std::set<const Node*> called_;
  Worlds* returned_ = nullptr;
  Worlds* jumped_ = nullptr;
  int depth_ = 0;
  int next_descriptor_ = 100;
};

}  // namespace effects
