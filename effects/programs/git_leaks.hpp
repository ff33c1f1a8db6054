#pragma once

#include "effects/programs/call.hpp"

namespace effects {

// Looks for secrets in what a commit would add, with what the line stages before it.
void check_commit(ProgramCall& call, const std::string& repository);

// The same for the commits up to `revision` that no remote holds.
void check_push(ProgramCall& call, const std::string& repository, const std::string& revision);

}  // namespace effects
