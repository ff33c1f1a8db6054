// The kernel's means: Landlock on Linux, sandbox-exec on macOS. Neither needs root or a daemon.
#pragma once

#include <string>
#include <vector>

#include "fence/policy.hpp"

namespace fence {

// Limits this process and becomes `command`, whose first word is a path. Returns only if that
// fails, with the cause.
std::string become_fenced(const Policy& policy, const std::vector<std::string>& command);

// Has a fenced shell try to write. Empty if the write was refused; otherwise why there is no fence.
std::string why_trial_fails();

}  // namespace fence
