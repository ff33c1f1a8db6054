#pragma once

#include "effects/programs/call.hpp"

// Which processes the session started. Each of those has the session's mark in its environment.
namespace effects {

// For a call of kill or pkill.
bool signals_own_processes(ProgramCall& call);

}  // namespace effects
