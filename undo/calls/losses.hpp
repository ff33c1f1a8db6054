#pragma once

#include <vector>

#include "os/file.hpp"
#include "undo/store/record.hpp"
#include "undo/store/store.hpp"

namespace undo {

// Marks the changes that lost work. Editing, formatting, moving, committing and stashing lose none.
void mark_losses(Store& store, Record& record, const std::vector<Repository>& repositories_after,
                 os::Deadline deadline);

}  // namespace undo
