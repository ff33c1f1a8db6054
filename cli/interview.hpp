#pragma once

#include "setup/install.hpp"

namespace cli {

// Asks the person about the mode, trust and the sandbox, where neither a flag nor their settings
// have chosen already.
void interview(setup::Installation& wanted);

}  // namespace cli
