#pragma once

#include <string>
#include <string_view>

#include "policy/inspector.hpp"

namespace policy {

// Reports to `inspector` everything that a line of shell would do if started in `cwd`.
void read_command_line(std::string_view source, const std::string& cwd, Inspector& inspector);

}  // namespace policy
