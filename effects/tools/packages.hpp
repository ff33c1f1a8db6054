#pragma once

#include "effects/facts.hpp"
#include "effects/plan.hpp"

namespace effects {

// For a command that installs: which packages it adds, and whether they are well known.
void gather_packages(const Plan& plan, Facts& facts, Frame& frame);

}  // namespace effects
