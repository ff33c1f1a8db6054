#pragma once

#include "effects/shell/interpreter.hpp"

// Where the shell hands a command on. effects/programs/ defines both, and calls back into the shell
// for a command that a program starts.
namespace effects {

// Follows one run of a program, by what its pack says that its arguments are for.
void run_program(Interpreter& shell, const Values& words, const Scope& scope, Io io);

// The operands of `source`.
Flow source_script(Interpreter& shell, const Values& operands, const Scope& scope, Io io);

}  // namespace effects
