#pragma once

#include "policy/session/event.hpp"

// Claude Code's tools: what each one's arguments name, and what its result brought in.
namespace agents::claude {

void read_tool_input(policy::Event& event, const std::string& tool, Json input);
void read_tool_result(policy::Event& event, const Json& result);

}  // namespace agents::claude
