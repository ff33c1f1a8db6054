#pragma once

#include "effects/programs/call.hpp"

// Facts about one run of a program that only hold at that point in the line; see Mark.
namespace effects {

void mark_surroundings(ProgramCall& call, bool installed);

// For the program's own file, or the script that it is given.
void mark_program_file(ProgramCall& call, const Value& file);

}  // namespace effects
