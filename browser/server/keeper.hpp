#pragma once

#include "browser/server/tool_runner.hpp"

// `browse --space N` continues across commands, so some process must hold the browser's pipe
// between them. The keeper is that process: the MCP server again, on a socket in the user's private
// state folder. A debugging port would do without it, but any local process could use that.
namespace browser {

// Runs the call in the keeper, starting one if need be. It exits with its last space, or after an
// hour without a command. Changes the working directory, and must be called before any thread
// starts.
Json call_keeper(const ToolRequest& call, Caller& caller, const Log& log);

}  // namespace browser
