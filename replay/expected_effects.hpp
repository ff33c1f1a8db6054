#pragma once

#include <set>
#include <string>

#include "effects/plan.hpp"
#include "text/json.hpp"

// A verdict can be right for the wrong reason, so a fixture may also state what its call changes.
namespace replay {

// Each change as fixtures write it: "delete notes.txt", "send example.com" or "opaque".
std::set<std::string> changes_in(const effects::Plan& plan);

// Throws std::invalid_argument unless `expected` lists exactly those.
void check_effects(const Json& expected, const effects::Plan& plan);

}  // namespace replay
