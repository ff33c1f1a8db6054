#pragma once

#include <functional>

#include "agents/registration/registration.hpp"
#include "setup/doctor.hpp"

namespace setup {

// `doctor` for an agent other than Claude Code, and a session started in the working directory.
void examine_agent(const agents::Registration& agent,
                   const std::function<void(const Check&)>& report);

}  // namespace setup
