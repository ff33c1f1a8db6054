#pragma once

#include <string>

#include "hook/config.hpp"

namespace cli {

// Prints what the rule with this id is for, and how to get past it. False if there is no such rule.
bool explain_rule(const std::string& typed, const hook::Config& config, bool as_json);

}  // namespace cli
