#pragma once

#include <algorithm>
#include <optional>
#include <set>
#include <string>

#include "text/pattern.hpp"

namespace effects {

// How far earlier commands in the line have outdated what git says now. Ordered.
enum class Disturbance { none, metadata, contents, checkout };

// How far earlier git commands in the line have changed a repository's records. Ordered.
enum class Records {
  same,
  index,   // An uncommitted change may be of another kind now.
  refs,    // A name may stand for another commit.
  unknown  // A file that git calls unchanged may count as changed now.
};

// The facts are from before the line runs. This is what its earlier commands may have changed
// without naming a file.
struct Drift {
  Disturbance level = Disturbance::none;
  Records records = Records::same;
  bool branch_changed = false;  // One may have left the current branch.
  std::string new_branch;       // The one that it has made and moved to, if that is certain.
  bool tag_made = false;
  bool fetched = false;
  std::optional<bool> stashed_work;  // Whether its last `git stash` had anything to save.
  bool names_changed = false;        // One may have made, renamed or removed a branch or a tag.
  bool head_named = false;           // One has made a branch at HEAD.
  bool files_restored = false;   // One may have brought back deleted files, such as a .gitignore.
  bool remotes_pruned = false;   // One may have removed a remote's branch that kept some commits.
  bool repository_made = false;  // One may have run `git init`.
  bool repeating = false;        // The present command may run more often than it is followed.
  bool paths_split = false;      // One has split the results of a search at blanks.
  bool lines_split = false;      // One has split them only at line breaks.
  bool paths_captured = false;   // One has taken those results as one word, which may be empty.
  bool files_unseen = false;     // One may have made files, as a build does.

  // Patterns for names that a loop expands in each of its rounds.
  std::set<std::string> repeated_patterns;

  bool feeds_next_round(std::string_view new_name) const {
    return repeating && std::ranges::any_of(repeated_patterns, [&](const std::string& pattern) {
             return text::matches(pattern, new_name);
           });
  }

  void disturb(Disturbance to) {
    level = std::max(level, to);
    files_unseen = files_unseen || to >= Disturbance::contents;
  }
};

}  // namespace effects
