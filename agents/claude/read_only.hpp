#pragma once

#include "effects/plan.hpp"

namespace agents::claude {

// Whether Claude Code would run this shell call without a prompt, as it does `ls` and `git status`.
// Its own list is not published, so this is only for counting prompts and decides nothing.
bool runs_as_read_only(const effects::Plan& plan);

}  // namespace agents::claude
