#pragma once

#include <string>

#include "hook/config.hpp"
#include "hook/pipeline.hpp"

namespace hook {

// The line that a session starts with: that the guard is on, and what it covers here.
std::string greeting(const policy::Event& event, const Config& config, const Surroundings& around,
                     bool observe);

}  // namespace hook
