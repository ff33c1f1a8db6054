#pragma once

#include "os/file.hpp"
#include "undo/databases/engine.hpp"

namespace undo {

// The parts of a database that is in the store as the object `image`. Throws DatabaseError.
DatabaseState state_of_image(Store& store, const std::string& path, const Id& image,
                             os::Deadline deadline);

}  // namespace undo
