#pragma once

#include <string>

#include "policy/questions/weigh.hpp"
#include "policy/session/event.hpp"

namespace agents::claude {

// A verdict as Claude Code reads it from a hook.
std::string encode(const policy::Event& event, const policy::Decision& decision,
                   const std::string& notice, const std::string& warning);

}  // namespace agents::claude
