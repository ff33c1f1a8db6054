#pragma once

#include "effects/tool_call.hpp"

namespace effects {

// The last step of prediction. Policy opens no file, so this adds to a finished plan whatever else
// a rule or a name in `trust` depends on.
void gather_facts(Plan& plan, const Knowledge& known);

}  // namespace effects
