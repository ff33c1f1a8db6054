#pragma once

#include <optional>
#include <string>
#include <string_view>

// What the settings files of all agents have in common.
namespace agents {

// The name under which they list the guard.
inline constexpr std::string_view kProgramName = "jev-autopilot";

// Nothing if the file does not exist. Throws std::runtime_error, naming the file, if it cannot be
// read.
std::optional<std::string> read_if_present(const std::string& path);

}  // namespace agents
