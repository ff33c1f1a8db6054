#pragma once

#include <optional>
#include <string>
#include <vector>

#include "policy/event/event.hpp"

// How the hook tells the MCP server that it has seen a browser call and not denied it. The hook
// runs before the user answers a prompt, so a declined call leaves a grant too. That one is of no
// use: a grant is bound to the call's id, which the client sets and the model cannot.
namespace hook {

struct Grant {
  bool asked = false;                // The call reaches the server only if the user said yes.
  std::vector<std::string> origins;  // Those that the user listed.
  std::vector<std::string> files;    // Those that the user was asked about.
  bool attended = true;              // Whether a person is there to be asked later.
};

bool write_grant(const std::string& state_directory, const policy::Call& call, const Grant& grant);

// Gives a grant once, within an hour, and only for the very arguments that the hook judged.
std::optional<Grant> claim_grant(const std::string& state_directory, const std::string& tool_use_id,
                                 std::string_view tool, const Json& arguments);

}  // namespace hook
