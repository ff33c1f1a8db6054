#pragma once

#include "effects/plan.hpp"
#include "policy/judge/judgement.hpp"

namespace policy {

// Whether the checkpoint taken before a call would hold everything that the call loses.
Undoable undoable(const effects::Plan& plan, effects::Facts& facts);

}  // namespace policy
