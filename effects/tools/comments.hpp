#pragma once

#include "effects/facts.hpp"
#include "effects/plan.hpp"

namespace effects {

// Whether `gh` is given a comment or a label that a bot may obey, such as "/deploy production".
bool instructs_bot(const Plan& plan, Facts& facts, const Frame& frame);

}  // namespace effects
