#pragma once

#include <span>

#include "effects/name_index.hpp"
#include "policy/rules/rule.hpp"

// policy/rules/*.yaml as tables, which compiler/ writes at build time.
namespace policy::built_in {

extern const std::span<const Rule> kRules;    // By RuleId.
extern const std::span<const Rule> kGrounds;  // By Ground. In these, `safer` is for the user.

// Rules on paths are under "/", and those on tools or hosts under ":".
extern const effects::NameIndex kRuleIndex;

}  // namespace policy::built_in
