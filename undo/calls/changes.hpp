#pragma once

#include "undo/store/record.hpp"

// From snapshots before and after a call to what that call changed.
namespace undo {

Record record_of(const OpenCall& call, const Snapshot& project_after, const Snapshot& named_after);

// Takes out of `record` what `other`, a call that ran at the same time, is known to have done.
void leave_to(const Record& other, Record& record);

// Takes out the files that `other`, which still runs, has as its targets.
void leave_to(const OpenCall& other, Record& record);

// Whether the call left a repository that git could read as one that it cannot, or with
// damaged objects.
bool is_wrecked(const RepositoryChange& change);

// Whether a file of git's is what makes the next commit a merge. It goes with the index, unless
// that commit has been made.
bool is_merge_state(std::string_view name);

}  // namespace undo
