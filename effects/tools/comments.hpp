#pragma once

#include "effects/facts.hpp"
#include "effects/plan.hpp"

namespace effects {

// Looks at what `gh` would post: for a secret, and for a comment or a label that a bot may obey,
// such as "/deploy production".
void gather_posted_text(const Plan& plan, Facts& facts, Frame& frame);

}  // namespace effects
