#pragma once

#include "effects/tool_call.hpp"
#include "policy/judge/findings.hpp"

namespace policy {

// Adds to `review` what the rules make of each step of its plan. Returns where
// findings about the call as a whole go.
Findings judge(Review& review);

}  // namespace policy
