#pragma once

#include "effects/plan.hpp"
#include "effects/tool_call.hpp"

namespace effects {

// What `call` would do if it ran in `cwd`. Nothing is run, apart from git to ask for facts.
Plan predict(const ToolCall& call, const std::string& cwd, const Knowledge& known);

// For a step that `rewrites`. It runs git, so it is asked only about a file that no checkpoint
// holds.
bool rewrite_loses_work(const Access& file, const Knowledge& known);

}  // namespace effects
