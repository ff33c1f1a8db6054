#pragma once

#include "effects/plan.hpp"
#include "policy/event/privacy.hpp"

// A plan as `explain` shows it; docs/decisions.md lists the keys.
namespace report {

// Commands and causes are redacted. Paths are exact, so that a script can act on them.
Json plan_json(const effects::Plan& plan, policy::Secrets secrets);

// One of those steps as a line of text.
std::string plan_line(const Json& step, const effects::Layout& layout);

}  // namespace report
