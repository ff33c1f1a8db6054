#pragma once

#include <optional>

#include "effects/invocation.hpp"
#include "effects/shell/interpreter.hpp"

namespace effects {

// One run of one program, as roles and handlers see it.
struct ProgramCall : Forecaster {
  Interpreter& shell;
  const Values& words;
  const Invocation& invocation;
  Scope scope;
  Io io;
  Taint taint;                  // Of all that the program is given and reads.
  std::optional<Value> output;  // Set by whatever knows better than the entry's `prints`.

  // A handler sets these when it knows better than the entry's traits.
  bool disturbs = true;         // What git says now may not hold afterwards.
  bool changes_listed = false;  // Every file that it changes has a step.

  Value path(const Value& name) const { return path_from(scope, name); }

  // Where a name leads; empty if that is not known.
  std::string real_path(const Value& name) const;
  bool is_directory(const Value& name) const { return files().is_directory(real_path(name)); }
  bool may_appear(const Value& name) const { return forecast.may_appear(real_path(name)); }
  bool in_project(const Value& name) const;

  // A file's content, or standard input for "-".
  Value read(const Value& name);
};

// Whether a file's name stands for standard input.
bool is_input(const Value& name);

// `words` with `item` in place of each `mark`, as in `find -exec` and `xargs -I`.
Values substituted(const Values& words, std::string_view mark, const Value& item);

// Where `cp`, `mv` and their kin put each of their sources.
struct Placement {
  Value source;       // As typed.
  Value destination;  // Absolute.
};

// `slash_means_contents` is rsync's way: "src/" is what src holds.
std::vector<Placement> placements_of(ProgramCall& call, Values sources,
                                     bool slash_means_contents = false);

// Runs a command in each package of a JavaScript workspace that the call selects.
void run_in_packages(ProgramCall& call, const Values& words);

// Code for programs whose effects roles cannot express. Each reads the operands itself.
void handle_shell(ProgramCall& call);
void handle_find(ProgramCall& call);
void handle_xargs(ProgramCall& call);
void handle_parallel(ProgramCall& call);
void handle_copy(ProgramCall& call);
void handle_move(ProgramCall& call);
void handle_link(ProgramCall& call);
void handle_sync(ProgramCall& call);
void handle_tar(ProgramCall& call);
void handle_compress(ProgramCall& call);
void handle_dd(ProgramCall& call);
void handle_fetch(ProgramCall& call);
void handle_mktemp(ProgramCall& call);
void handle_lsof(ProgramCall& call);
void handle_path_part(ProgramCall& call);
void handle_git(ProgramCall& call);
void handle_package_scripts(ProgramCall& call);
void handle_make(ProgramCall& call);
void handle_just(ProgramCall& call);
void handle_mise(ProgramCall& call);

}  // namespace effects
