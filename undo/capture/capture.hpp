#pragma once

#include <string>
#include <vector>

#include "os/file.hpp"
#include "undo/store/call.hpp"
#include "undo/store/objects.hpp"
#include "undo/store/snapshot.hpp"
#include "undo/store/store.hpp"

namespace undo {

// What undo calls a file while it writes it, beside where the file belongs.
inline constexpr std::string_view kDraftName = ".jev-autopilot-undo";

enum class Effort {
  look,  // List what is there, and work out what there would be no room for.
  save   // Also store what is not held yet.
};

struct Request {
  std::vector<Target> roots;        // In the order of a walk, and none inside another's tree.
  std::vector<std::string> trees;   // Work trees whose git is wanted, besides those of the roots.
  std::vector<Repository> earlier;  // Looked at again, even if nothing leads to them any more.
  bool named = false;               // The roots are a call's targets, so more output is kept.
  bool afresh = false;              // Try again what was found to be too much.
  Effort effort = Effort::save;
  os::Deadline deadline;
  Time sound_before = kNoDoubt;     // See has_object.
  std::vector<std::string> doomed;  // A repository in one of these is saved with all its history.
  int64_t free_bytes = INT64_MAX;   // On the disk of the store. Saving finds that out by trying.
};

// How things are now. `known` is an earlier snapshot of some of the same paths: what has not been
// touched since then is not read again.
Snapshot capture(Store& store, const Request& request, const Snapshot& known);

}  // namespace undo
