#pragma once

#include <string>
#include <vector>

#include "policy/event/event.hpp"
#include "policy/rules/rule.hpp"

namespace policy {

// One call that the user has allowed in this project, letter for letter, though rules ask about it.
// It names those rules, so that it lifts nothing that the user has not seen.
struct AllowedCall {
  std::string subject;  // The command, path or address.
  std::string tool;     // Empty for a shell command, whichever agent runs it.
  std::vector<std::string> despite;
  std::string folder;  // Where a command starts, seen from the project.

  bool lifts(const Rule& rule, const Call& call, const effects::Plan& plan) const;
};

std::string folder_of(const effects::Plan& plan);

// Not a deny, not a rule on the guard itself, and none whose answer depends on the moment: what
// would be lost, what cannot be read, or which database is meant.
bool admits_exception(const Rule& rule);

}  // namespace policy
