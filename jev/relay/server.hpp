#pragma once

#include <chrono>
#include <string>

namespace jev {

inline constexpr std::chrono::seconds kIdleLife = std::chrono::minutes(10);

// Listens at `socket_path` in a background process, and returns once that or another relay does.
// The relay leaves after `idle_life` without a request, when its program is replaced, or when its
// socket is removed. False if nothing listens.
bool serve_in_background(const std::string& socket_path, std::chrono::seconds idle_life);

// What that background process runs. Its standard input is the listening socket, whose file had
// `socket_stamp` when it was made.
[[noreturn]] void serve(const std::string& socket_path, std::chrono::seconds idle_life,
                        const std::string& socket_stamp);

}  // namespace jev
