#pragma once

#include <string>
#include <vector>

#include "effects/plan.hpp"
#include "effects/tool_call.hpp"

// Claude Code enforces its deny and ask rules only on commands that it can parse, and prompts for
// the rest. An approval removes that prompt, so the guard holds every step of a plan against those
// rules. Where a rule could be read in two ways, it covers both: the cost is one prompt.
namespace agents::claude {

struct PermissionRule {
  std::string text;    // As typed: "Read(./private/**)".
  std::string source;  // The settings file or the option that holds it.
  std::string root;    // The folder that a path with one leading slash starts from.
};

// Whether `rule` covers the call's tool, or any command, file or host in its plan.
bool covers(const PermissionRule& rule, const effects::ToolCall& call, const effects::Plan& plan,
            const std::string& cwd, effects::Facts& facts);

}  // namespace agents::claude
