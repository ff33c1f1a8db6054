#pragma once

#include <string>
#include <string_view>

#include "undo/store/store.hpp"

namespace undo {

// Where a link leads, if that is outside the project and counts as the project's; otherwise empty.
// The home folder does not count, nor does a store of credentials, a cache or a part of the system.
std::string place_linked_by(const Store& store, std::string_view link);

}  // namespace undo
