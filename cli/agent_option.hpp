#pragma once

#include "agents/registration/registration.hpp"
#include "cli/commands.hpp"

namespace cli {

// Adds --agent to a command that sets the guard up. `chosen` is null for Claude Code.
void add_agent_option(CLI::App& command, const agents::Registration*& chosen);

}  // namespace cli
