#pragma once

#include <functional>
#include <vector>

#include "effects/plan.hpp"
#include "policy/rules/rulebook.hpp"

namespace policy {

struct PathMatch {
  const Rule* rule;
  Class at_most;  // Reading or filling a folder that merely holds a protected file only asks.
};

// Whether there is a file at a path that a rule names. No plan can list all that a folder holds.
using Exists = std::function<bool(const std::string&)>;

// The rules that an effect on a file matches, by its real path or any name it is reached by. With
// `inside`, also the rules for what the folder holds.
std::vector<PathMatch> match_path_rules(const Rulebook& rules, const effects::Layout& layout,
                                        effects::Effect effect, const effects::Access& access,
                                        const Exists& inside = nullptr);

// The paths that `match_path_rules` would ask `inside` about.
std::vector<std::string> protected_below(const Rulebook& rules, const effects::Layout& layout,
                                         effects::Effect effect, const effects::Access& access);

bool names_path(const Rule& rule, const effects::Layout& layout, const std::string& path);

// These two are about the rules of the user, the project and the administrator that ask or deny.
bool protects_paths(const Rulebook& rules);
const Rule* protector_of(const Rulebook& rules, const effects::Layout& layout,
                         effects::Effect effect,
                         const std::string& path);  // Null if there is none.

// Whether a rule stops the file from being read.
bool is_private(const Rulebook& rules, const effects::Layout& layout,
                const effects::Access& access);

}  // namespace policy
