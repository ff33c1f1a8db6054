#pragma once

#include "policy/command/call.hpp"

namespace policy {

// Searching the project is everyday work, but grep also prints lines of the .env files at the top
// of a folder, and `find` or `ls -a` hands them on with the rest. That counts as reading one only
// when a line with a secret could match. An empty pattern matches every line.
void read_searched_secrets(Call& call, const Value& place, const Values& patterns);

}  // namespace policy
