#pragma once

#include "effects/programs/call.hpp"

// Which git commands discard something, and what. The pack lists their options.
namespace effects {

void read_reset(ProgramCall& call);
void read_checkout(ProgramCall& call);
void read_restore(ProgramCall& call);
void read_clean(ProgramCall& call);
void read_branch(ProgramCall& call);
void read_stash(ProgramCall& call);
void read_rm(ProgramCall& call);
void read_mv(ProgramCall& call);

// The first operand as a revision, in which "-" is the branch before.
std::string first_or(const Values& values, const char* otherwise);

// With `committed_too`, the command also changes files that nobody edited, so a pathspec such as
// "." or '*.json' reaches the guard's files without naming them.
void mention_changed(ProgramCall& call, const Values& pathspecs, bool committed_too);

}  // namespace effects
