#pragma once

#include <span>
#include <string>
#include <vector>

#include "undo/store/record.hpp"
#include "undo/store/store.hpp"

namespace review {

// What some calls, taken together, did to one file.
struct FileChange {
  std::string path;  // Seen from the project, unless it lies outside.
  undo::State before;
  undo::State after;     // Without what others wrote between the calls.
  bool is_known = true;  // False if only its name was recorded.

  // Set by `compare`.
  bool is_compared = false;  // Both versions could be had.
  bool is_binary = false;
  bool is_secret = false;
  size_t added = 0;
  size_t removed = 0;
  std::string patch;  // As git prints it. Not redacted.

  std::string_view kind() const;  // "created", "deleted" or "changed".
  bool is_outside() const { return path.starts_with('/'); }
};

// `calls` are oldest first. A file that ends as it began is left out.
std::vector<FileChange> files_changed(undo::Store& store,
                                      std::span<const undo::Record* const> calls,
                                      const std::string& project);

enum class Detail {
  counts,
  hunks,    // The patches name no file, so a path may occur several times.
  patches,  // For `git apply`.
};
// It starts git the same few times, however many files there are.
void compare(undo::Store& store, std::span<FileChange* const> files, Detail detail);

}  // namespace review
