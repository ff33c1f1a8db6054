#pragma once

#include <string_view>

#include "effects/tool_call.hpp"

namespace agents {

// Makes `call` an edit of the files that a patch between "*** Begin Patch" and "*** End Patch"
// adds, changes, moves and deletes. Codex and Copilot share the format.
void read_patch(effects::ToolCall& call, std::string_view patch);

}  // namespace agents
