#pragma once

#include "effects/programs/call.hpp"

namespace effects {

// Searching the project is everyday work, but grep also prints lines of the .env files near the top
// of a folder, and `find` or `ls -a` hands them on with the rest. That counts as reading one only
// when a line with a secret could match. An empty pattern matches every line.
void read_searched_secrets(ProgramCall& call, const Value& place, const Values& patterns);

// The .env and .npmrc files up to two folders below `top`.
std::vector<std::string> secret_files_near(ProgramCall& call, const std::string& top);

bool could_find(const Invocation& search, const Values& patterns, std::string_view line);

// Whether `file` is a .env file of the project, and the call is `cut -d= -f1`, `sed 's/=.*//'` or
// `grep -q ^NAME=`.
bool prints_only_names(ProgramCall& call, const Value& file);

bool may_hold_secrets(std::string_view name);  // A quick test, before the rules are asked.
bool is_private_file(Forecast& forecast, const std::string& path);
std::vector<std::string> secret_files_below(Forecast& forecast, const std::string& top,
                                            const Values& excluded, bool with_hidden = true);

// For the agent's own search tool, which leaves out what git ignores.
void read_sought_secrets(Forecast& forecast, const std::string& folder, const std::string& pattern);

}  // namespace effects
