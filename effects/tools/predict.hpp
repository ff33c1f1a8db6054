#pragma once

#include "effects/plan.hpp"
#include "effects/tool_call.hpp"

namespace effects {

// What `call` would do if it ran in `cwd`. Nothing is run, apart from git to ask for facts.
Plan predict(const ToolCall& call, const std::string& cwd, const Knowledge& known);

// Whether the step destroys something at or below `unsaved` that git does not hold either. It runs
// git, so it is asked only about what no checkpoint holds.
bool loses_unsaved(const Step& step, const std::string& unsaved, const Knowledge& known);

}  // namespace effects
