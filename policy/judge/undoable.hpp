#pragma once

#include "effects/plan.hpp"
#include "project/protection.hpp"

namespace policy {

enum class Undoable { yes, in_project, no };  // Ordered from the best.

// Whether the checkpoint would hold everything that the call loses.
Undoable undoable(const effects::Plan& plan, const project::Protection& protection);

}  // namespace policy
