#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "hook/story.hpp"
#include "undo/store/record.hpp"
#include "undo/store/store.hpp"

namespace review {

// What is stored of one session.
struct Run {
  hook::Story story;
  std::vector<std::vector<undo::Record>> calls;  // For each chapter, oldest first.
  std::set<int64_t> undone;                      // The checkpoints that have been taken back.
  bool is_rebuilt = false;                       // It has no story of its own; see rebuilt.hpp.
};

// `session` may be the start of an id. If it is empty, the latest session of the store's project is
// meant. Throws if there is none. For `settle`, see undo/restore/journal.hpp.
Run find_run(undo::Store& store, const std::string& session, bool settle);

}  // namespace review
