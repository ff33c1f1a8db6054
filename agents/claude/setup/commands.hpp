#pragma once

#include <vector>

#include "agents/registration/registration.hpp"

namespace agents::claude {

// The plugin's slash commands, from packaging/plugin/commands.
extern const char* const kReviewCommand;
extern const char* const kUndoCommand;

// The same commands for someone who has no plugin.
std::vector<RegistrationFile> command_files(const Installation& wanted);

}  // namespace agents::claude
