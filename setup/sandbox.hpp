#pragma once

#include <string>

namespace setup {

// Why Claude Code's sandbox cannot work on this machine; empty if a trial of it did.
std::string why_sandbox_fails();

}  // namespace setup
