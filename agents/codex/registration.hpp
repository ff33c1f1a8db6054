#pragma once

#include "agents/registration/registration.hpp"

namespace agents {

const Registration& codex_registration();

}  // namespace agents
