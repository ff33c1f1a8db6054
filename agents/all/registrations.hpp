#pragma once

#include "agents/registration/registration.hpp"

namespace agents {

const Registration& registration_of(const Agent& agent);

}  // namespace agents
