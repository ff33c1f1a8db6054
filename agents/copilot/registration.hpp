#pragma once

#include "agents/registration/registration.hpp"

namespace agents {

const Registration& copilot_registration();

}  // namespace agents
