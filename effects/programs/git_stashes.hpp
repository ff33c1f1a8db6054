#pragma once

#include "effects/programs/call.hpp"

namespace effects {

// A `git stash` with nothing to save succeeds, and the `git stash pop` after it then takes an older
// stash.
void note_stash(ProgramCall& call);
void check_whose_stash(ProgramCall& call);

}  // namespace effects
