#pragma once

#include "effects/programs/call.hpp"

// Programs that are files: looking into them, and telling installed ones from the rest.
namespace effects {

// Whether the program is what its name says: found on PATH, in a system folder, or among the
// project's installed tools, and not written by this line.
bool is_installed_program(ProgramCall& call);

// For any other. True if it is a shell script, which is then followed.
bool run_program_file(ProgramCall& call);

// `python FILE` and the like.
void run_interpreted(ProgramCall& call, const Value& file);

// What a file will hold when the command reads it; unknown text if that cannot be told.
Value stored_text(ProgramCall& call, const Value& file);

}  // namespace effects
