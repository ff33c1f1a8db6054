#pragma once

#include <optional>
#include <utility>

#include "effects/shell/interpreter.hpp"

// Commands that change the shell itself. Those that only print or test are programs in the packs.
namespace effects {

// Nothing if `words` is not one of them.
std::optional<Flow> run_builtin(Interpreter& shell, const Values& words, const Scope& scope, Io io);

// The operands of `test` or [[ ]]. The outcome is known only for a comparison of plain text.
Flow run_test(Interpreter& shell, const Values& words, const Scope& scope);

// export, local and their kin, in declarations.cpp.
using Assigned = std::vector<std::pair<std::string, Values>>;
Flow declare(Interpreter& shell, const Values& words, Assigned assigned, Scope scope, Io io);
Flow read_into_variables(Interpreter& shell, const Values& words, const Scope& scope, Io io);

// Whether a loop's condition is one `read`, which binds the same values every time round.
bool only_reads(const shell::Node& condition);

}  // namespace effects
