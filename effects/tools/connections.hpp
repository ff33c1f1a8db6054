#pragma once

#include "effects/files/forecast.hpp"

namespace effects {

// Marks the programs that run the project's code, and lists the services that they and any
// database clients would connect to.
void find_connections(Plan& plan, Forecast& forecast);

}  // namespace effects
