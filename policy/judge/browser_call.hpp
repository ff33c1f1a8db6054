#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "effects/tool_call.hpp"
#include "policy/judge/findings.hpp"
#include "text/json.hpp"

// Calls of our own MCP server's tools. A browser task outlasts the hook, so it is judged here by
// its arguments, and the server then holds it to them.
namespace policy {

// Stands for exactly these arguments of this tool, however the client orders or spaces them.
std::string digest_of_call(std::string_view browser_tool, const Json& arguments);

// The arguments with each secret value hidden wherever it stands, the goal included. Origins and
// the folder for downloads stay, since they are what the user is asked about.
Json without_secret_values(const Json& arguments);

// The values that look like paths. The task could upload those that are files.
std::vector<std::string> paths_among_values(const Json& arguments);

// The addresses and files that a call names, for its plan.
std::vector<effects::Operand> browser_operands(std::string_view tool, const Json& arguments);

void judge_browser_call(const Findings& findings, std::string_view tool, const Json& arguments,
                        const std::vector<std::string>& listed_origins);

}  // namespace policy
