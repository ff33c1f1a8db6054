#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>

#include "browser/devtools/channel.hpp"

namespace browser {

// Connects to 127.0.0.1 only, so nothing resolves a name. Chrome may ask its user before it
// accepts, and `while_waiting` is called until then. Throws Failure.
std::unique_ptr<Channel> open_websocket(uint16_t port, const std::string& path,
                                        const std::function<void()>& while_waiting);

}  // namespace browser
