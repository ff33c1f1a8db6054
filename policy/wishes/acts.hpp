#pragma once

#include <span>

#include "effects/plan.hpp"
#include "policy/wishes/prohibitions.hpp"

namespace policy {

// The first that the plan goes against; null if there is none.
const Prohibition* broken_by(const effects::Plan& plan, std::span<const Prohibition> prohibitions);

}  // namespace policy
