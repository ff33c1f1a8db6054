#pragma once

#include "effects/tool_call.hpp"
#include "text/json.hpp"

// Tools that no adapter knows, such as those of an MCP server.
namespace agents {

// Only addresses, SQL and paths can be told apart in their arguments. The tool's name hints at what
// it does with a path.
void guess_operands(effects::ToolCall& call, const Json& arguments);

// The strings in a result, one to a line and up to about 2 MiB, except those under `skipped_keys`.
std::string text_in(const Json& result, std::string_view skipped_keys);

}  // namespace agents
