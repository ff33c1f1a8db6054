#pragma once

#include "policy/command/call.hpp"

// Programs that are files: looking into them, and telling installed ones from the rest.
namespace policy {

// Whether the program is what its name says: found on PATH, in a system folder, or among the
// project's installed tools, and not written by this line.
bool is_installed_program(Call& call);

// For any other. True if it is a shell script, which is then followed.
bool run_program_file(Call& call);

// `python FILE` and the like.
void run_interpreted(Call& call, const Value& file);

Flow source_script(Interpreter& shell, const Values& operands, const Scope& scope, Io io);

// What a file will hold when the command reads it; unknown text if that cannot be told.
Value stored_text(Call& call, const Value& file);

}  // namespace policy
