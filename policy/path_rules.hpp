#pragma once

#include <vector>

#include "policy/inspector.hpp"

namespace policy {

struct PathMatch {
  const Rule* rule;
  Class at_most;  // Reading or filling a folder that merely holds a protected file only asks.
};

// The rules that an effect on `target` matches, by its real path or the name it was reached by.
// A recursive effect also matches the rules for what the folder holds.
std::vector<PathMatch> match_path_rules(const Rulebook& rules, Workspace& workspace,
                                        Effect::Kind kind, const Target& target, bool recursive);

// Whether a rule names this very folder as one that must not be deleted.
bool is_wipe(const Rulebook& rules, Workspace& workspace, const Target& folder);

}  // namespace policy
