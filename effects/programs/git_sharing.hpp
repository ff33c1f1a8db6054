#pragma once

#include "effects/programs/call.hpp"

// Git commands that take files somewhere: into a commit, onto the screen, or to a remote.
namespace effects {

void read_staging(ProgramCall& call);  // add, and commit
void read_patches(ProgramCall& call);  // diff, show, log, grep, archive and their kin
void read_push(ProgramCall& call);
void print_current_branch(
    ProgramCall& call);  // For `git push origin "$(git branch --show-current)"`.
void read_pull(ProgramCall& call);

bool is_default_branch(std::string_view name, const Branches& branches);

}  // namespace effects
