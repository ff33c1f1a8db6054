#pragma once

#include "agents/registration/registration.hpp"

namespace agents {

const Registration& gemini_registration();

}  // namespace agents
