#pragma once

#include "policy/command/interpreter.hpp"

namespace policy {

// Judges one run of a program: by the rules that match it, then by what its arguments are for.
void run_program(Interpreter& shell, const Values& words, const Scope& scope, Io io);

void apply_rules_to_builtin(Interpreter& shell, const Values& words);

}  // namespace policy
