#pragma once

#include <string>

#include "hook/config.hpp"

namespace hook {

// Starts the user's `notify` command with one redacted line as its last argument, and does not wait
// for it. No shell is involved. False if there is no command, or it cannot start.
bool notify(const Config& config, const std::string& project, const std::string& message);

// The path of that command's program; empty if it is not found.
std::string notify_program(const Config& config, const std::string& project);

}  // namespace hook
