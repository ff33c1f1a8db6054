#pragma once

#include "policy/command/invocation.hpp"

namespace policy {

// `words` are the command's own, from the program as it was typed.
bool rule_matches(const Rule& rule, const Invocation& call, const Values& words);

}  // namespace policy
