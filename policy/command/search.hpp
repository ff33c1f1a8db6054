#pragma once

#include "policy/command/call.hpp"

namespace policy {

// Searching the project is everyday work, but grep also prints lines of the .env files at the top
// of a folder. That counts as reading one only when a line with a secret could match.
void read_searched_secrets(Call& call, const Value& folder, const Values& patterns);

}  // namespace policy
