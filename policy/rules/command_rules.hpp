#pragma once

#include "effects/invocation.hpp"
#include "policy/rules/rule.hpp"

namespace policy {

// `words` are the command's own, from the program as it was typed.
bool rule_matches(const Rule& rule, const effects::Invocation& call, const effects::Values& words);

// Whether a command is too much to let pass inside a test or a build: `kamal deploy`, or
// `node reset-db.js`.
bool sounds_consequential(const effects::Invocation& invocation, const effects::Values& words);

}  // namespace policy
