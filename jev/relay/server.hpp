#pragma once

#include <string>

namespace jev {

// Listens at `socket_path` in a background process, and returns once that or another relay does.
// The relay leaves after ten idle minutes, when its program is replaced, or when its socket is
// removed. False if nothing listens.
bool serve_in_background(const std::string& socket_path);

}  // namespace jev
