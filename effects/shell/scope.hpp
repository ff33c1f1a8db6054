#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "effects/facts.hpp"
#include "effects/tool_call.hpp"
#include "effects/value.hpp"
#include "shell/syntax.hpp"

// What a shell knows at one point of a line. After `a || cd b` it may be in one of several such
// states, so commands are followed in a set of them: the worlds. Merging them into one would forget
// where a delete could land.
namespace effects {

struct Variable {
  Values items;  // One for a plain variable; none when it is unset.
  bool exported = false;
  bool fixed = false;  // Read-only, or declared to change what is assigned to it.

  std::string withheld;  // A secret that a task exports, which `items` leaves unknown.

  bool operator==(const Variable&) const = default;
};

struct ShellState {
  Value cwd;
  Values folders;    // The stack of pushd.
  Values arguments;  // From $0.
  std::map<std::string, std::shared_ptr<const Variable>, std::less<>> variables;
  std::map<std::string, const shell::Node*, std::less<>> functions;
  std::vector<std::string> locals;  // Of the function being run.
  Values traps;
  std::string absent;  // A file that `test` has just failed to find.
  Dialect dialect = Dialect::bash;
};

// Shared and never changed, as most commands leave it alone.
using Scope = std::shared_ptr<const ShellState>;
using Worlds = std::vector<Scope>;

// The worlds in which a command has succeeded, and those in which it has failed.
struct Flow {
  Worlds ok;
  Worlds failed;

  static Flow either(const Worlds& worlds) { return {worlds, worlds}; }
  void add(const Flow& other);
  Worlds all() const;
};

template <typename Change>
Scope changed(const Scope& scope, Change change) {
  auto copy = std::make_shared<ShellState>(*scope);
  change(*copy);
  return copy;
}

bool is_secret_variable(std::string_view name);

// A variable of the hook's environment, which a project's script or task will have too. Nothing if
// it is not set, and unknown if it may be a secret.
std::optional<Value> inherited_value(Facts& facts, const std::string& name);

const Variable* find_variable(const Scope& scope, std::string_view name);
Scope with_variable(const Scope& scope, const std::string& name, Variable variable);
Scope with_cwd(const Scope& scope, Value cwd);

// What a new shell started from this one knows.
Scope inherited(const Scope& scope, Values arguments, Dialect dialect);

// `path` from the working directory. Not tidied: ".." after a link is for FileView to resolve.
Value path_from(const Scope& scope, const Value& path);

// Adds those that are new. Past a handful, all are merged.
void add_worlds(Worlds& worlds, const Worlds& more);

// One world in which whatever differs between `worlds` is unknown.
Scope merged(const Worlds& worlds);
bool same_state(const Scope& a, const Scope& b);

// Where a command reads and prints.
struct Io {
  const Value* in = nullptr;  // Null when nothing is piped or redirected.
  Value* out = nullptr;       // Null when nothing reads the output.
  bool certain = true;        // The command runs exactly once.

  void print(const Value& text) const;
  Io uncertain() const { return {in, out, false}; }
};

}  // namespace effects
