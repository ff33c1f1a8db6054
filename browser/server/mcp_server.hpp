#pragma once

#include <functional>

#include "browser/server/tool_runner.hpp"

// The Model Context Protocol on a pair of descriptors, revisions 2024-11-05 to 2025-11-25. One
// thread does it all: calls run in turn, and a running one reads the client's messages whenever it
// waits, which is how pings, cancellations and the person's answers arrive.
namespace browser {

inline constexpr size_t kLongestMcpMessage = size_t{8} << 20;

// Gives a call its permit and setup from the request's `_meta`, or refuses it by throwing Failure.
using Gate = std::function<void(ToolRequest& call, const Json& meta)>;

// Returns when the client closes its end, or at a signal. Throws Failure for a message past the
// limit.
void serve_mcp(int input, int output, ToolRunner& runner, const Gate& gate);

}  // namespace browser
