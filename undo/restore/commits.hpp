#pragma once

#include <string>
#include <vector>

#include "undo/restore/reversal.hpp"

namespace undo {

struct Commit {
  std::string id;
  std::string subject;
  std::string branch;  // The full name of the one that it was left on, or "HEAD".

  std::string title() const { return id.substr(0, 7) + " \"" + subject + '"'; }
};

// Those that the call made and left at HEAD or on a branch, newest first. What it only fetched is
// not among them.
std::vector<Commit> commits_made(const Store& store, const Record& record,
                                 const RepositoryChange& change);

struct Rewind {
  std::vector<Commit> taken_back;
  std::vector<LeftAlone> left;
};

// Changes the records, which are newest first, so that undoing them also moves HEAD and its branch
// back. A branch moves only over commits that these calls made, and that no remote has.
Rewind rewind_commits(const Store& store, std::vector<Record>& records);

}  // namespace undo
