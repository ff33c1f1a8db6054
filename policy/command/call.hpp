#pragma once

#include <optional>

#include "policy/command/interpreter.hpp"
#include "policy/command/invocation.hpp"

namespace policy {

// One run of one program, as roles and handlers see it.
struct Call {
  Interpreter& shell;
  Inspector& inspector;
  const Values& words;
  Invocation invocation;
  Scope scope;
  Io io;
  Taint taint;                  // Of all that the program is given and reads.
  std::optional<Value> output;  // Set by whatever knows better than the entry's `prints`.

  bool disturbs = true;  // Cleared by a handler that knows better than the entry's traits.

  Workspace& workspace() const { return inspector.workspace(); }
  Value path(const Value& name) const { return path_from(scope, name); }

  // Where a name leads; empty if that is not known.
  std::string real_path(const Value& name) const;
  bool is_directory(const Value& name) const { return workspace().is_directory(real_path(name)); }
  bool may_appear(const Value& name) const { return workspace().may_appear(real_path(name)); }
  bool in_project(const Value& name) const;

  // A file's content, or standard input for "-".
  Value read(const Value& name);
};

// Whether a file's name stands for standard input.
bool is_input(const Value& name);

// Runs a command in each package of a JavaScript workspace that the call selects.
void run_in_packages(Call& call, const Values& words);

// Code for programs whose effects roles cannot express. Each reads the operands itself.
void handle_shell(Call& call);
void handle_find(Call& call);
void handle_xargs(Call& call);
void handle_copy(Call& call);
void handle_move(Call& call);
void handle_link(Call& call);
void handle_sync(Call& call);
void handle_tar(Call& call);
void handle_dd(Call& call);
void handle_fetch(Call& call);
void handle_mktemp(Call& call);
void handle_path_part(Call& call);
void handle_git(Call& call);
void handle_package_scripts(Call& call);
void handle_make(Call& call);
void handle_just(Call& call);
void handle_mise(Call& call);

}  // namespace policy
