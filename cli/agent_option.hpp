#pragma once

#include <CLI/CLI.hpp>

#include "agents/agent.hpp"

namespace cli {

// Adds --agent to a command, and makes `chosen` the usual agent until it is given.
void add_agent_option(CLI::App& command, const agents::Agent*& chosen);

}  // namespace cli
