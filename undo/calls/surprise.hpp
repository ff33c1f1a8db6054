#pragma once

#include <optional>
#include <string>
#include <vector>

#include "undo/store/record.hpp"
#include "undo/store/store.hpp"

namespace undo {

// Uncommitted work that a call removed or emptied, and that its plan had not named.
struct Surprise {
  int64_t number = 0;
  std::string tool;
  std::string text;
  bool earlier = false;           // It runs in the background, and other calls may have come since.
  std::vector<std::string> lost;  // Files, seen from the project, and things such as "a stash".
  std::vector<std::string> unsaved;  // Those among them that no checkpoint holds.
};

// Marks the changes that lost work. Editing, moving, committing and stashing lose none.
void mark_losses(Store& store, Record& record, const std::vector<Repository>& repositories_after,
                 os::Deadline deadline);

// For a record whose losses are marked.
std::optional<Surprise> surprise_in(Store& store, const Record& record, os::Deadline deadline);

}  // namespace undo
