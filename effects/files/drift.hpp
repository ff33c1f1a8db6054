#pragma once

#include <algorithm>

namespace effects {

// How far earlier commands in the line have outdated what git says now. Ordered.
enum class Disturbance { none, metadata, contents, checkout };

// The facts are from before the line runs. This is what its earlier commands may have changed
// without naming a file.
struct Drift {
  Disturbance level = Disturbance::none;
  bool branch_changed = false;  // One may have left the current branch.
  bool names_changed = false;   // One may have made, renamed or removed a branch or a tag.
  bool head_named = false;      // One has made a branch at HEAD.
  bool files_restored = false;  // One may have brought back deleted files, such as a .gitignore.
  bool remotes_pruned = false;  // One may have removed a remote's branch that kept some commits.
  bool files_unseen = false;    // One may have made files, as a build does.

  void disturb(Disturbance to) {
    level = std::max(level, to);
    files_unseen = files_unseen || to >= Disturbance::contents;
  }
};

}  // namespace effects
