#pragma once

#include <string>

#include "policy/event.hpp"
#include "policy/weigh.hpp"

namespace hook {

// What Claude Code reads from the hook: one line of JSON, or nothing. Only the user sees `notice`.
std::string response_to(const policy::Event& event, const policy::Decision& decision,
                        const std::string& notice);

}  // namespace hook
