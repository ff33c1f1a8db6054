#pragma once

#include <optional>
#include <string>
#include <vector>

#include "os/file.hpp"
#include "undo/store/record.hpp"
#include "undo/store/store.hpp"

namespace undo {

// What a call destroyed that the user must hear of: uncommitted work that its plan had not named,
// anything that no checkpoint holds, and rows in a database.
struct Surprise {
  int64_t number = 0;
  std::string tool;
  std::string text;
  bool earlier = false;           // It runs in the background, and other calls may have come since.
  std::vector<std::string> lost;  // Files, seen from the project, and things such as "a stash".
  std::vector<std::string> unsaved;    // Those among them that no checkpoint holds.
  std::vector<std::string> databases;  // Such as "emptied orders (500 rows) in shop".
};

// For a record whose losses are marked.
std::optional<Surprise> surprise_in(Store& store, const Record& record, os::Deadline deadline);

}  // namespace undo
