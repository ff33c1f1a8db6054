#pragma once

#include "agents/agent.hpp"
#include "policy/event/event.hpp"

// What Claude Code's settings say in every scope: managed, the command line, local, project and
// user.
namespace agents::claude {

std::string user_folder();  // $CLAUDE_CONFIG_DIR, or ~/.claude
// The same on the machine that `places` describes.
const std::string& user_folder(const effects::Places& places);

// The result refers to `facts`.
AgentSettings settings_for(const policy::Event& event, const effects::Places& places,
                           effects::Facts& facts);

std::vector<std::string> instruction_files(const effects::Places& places, effects::Facts& facts);

// The prompts of schedules that outlast a session.
std::vector<std::string> stored_schedules(const effects::Places& places, effects::Facts& facts);

#ifdef __APPLE__
inline constexpr std::string_view kManagedDirectory = "/Library/Application Support/ClaudeCode";
#else
inline constexpr std::string_view kManagedDirectory = "/etc/claude-code";
#endif

}  // namespace agents::claude
