#pragma once

#include <optional>

#include "policy/session/event.hpp"

// Claude Code's hook events. agents/agent.hpp says what each function promises.
namespace agents::claude {

std::optional<policy::Event> decode(Json payload);
policy::Event sample_call(const std::string& tool, const std::string& subject,
                          const std::string& cwd, const std::string& mode = "default");

}  // namespace agents::claude
