#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "policy/event.hpp"
#include "policy/facts.hpp"

// Calls of our own MCP server's tools. A browser task outlasts the hook, so it is judged here by
// its arguments, and the server then holds it to them.
namespace policy {

class Inspector;

// The tool's name without the server's, whether settings or the plugin started that; empty for any
// other tool.
std::string_view browser_tool_of(std::string_view tool);

// Stands for exactly these arguments of this tool, however the client orders or spaces them.
std::string digest_of_call(std::string_view browser_tool, const Json& arguments);

// The arguments with each secret value hidden wherever it stands, the goal included. Origins stay,
// since they are what the user is asked about.
Json without_secret_values(const Json& arguments);

// The values that are paths of existing files, which the task could upload.
std::vector<std::string> files_named_by(const Json& arguments, Facts& facts);

void read_browser_call(const Event& event, const std::vector<std::string>& listed_origins,
                       Inspector& inspector);

}  // namespace policy
