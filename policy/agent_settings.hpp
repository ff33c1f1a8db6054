#pragma once

#include <functional>
#include <string>
#include <vector>

#include "effects/plan.hpp"
#include "effects/tool_call.hpp"

namespace policy {

// What the user has told the agent itself, as far as it bears on a call.
struct AgentSettings {
  effects::Dialect shell = effects::Dialect::bash;
  std::vector<std::string> added_folders;  // They count as the project's.
  std::string session_mark;  // NAME=VALUE, which every process of this session inherits.

  std::string_view loaded_file;  // The name of files that set variables for the agent's hooks.

  // A deny or ask rule of the user's that covers some part of a plan, in words; empty if there is
  // none. An approval would get the call past it, where the agent cannot read the command itself.
  std::function<std::string(const effects::ToolCall&, const effects::Plan&)> rule_over =
      [](const effects::ToolCall&, const effects::Plan&) { return ""; };
};

}  // namespace policy
