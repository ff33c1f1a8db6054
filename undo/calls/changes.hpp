#pragma once

#include <optional>

#include "undo/store/record.hpp"
#include "undo/store/store.hpp"

// From snapshots before and after a call to what that call changed.
namespace undo {

Record record_of(const OpenCall& call, const Snapshot& project_after, const Snapshot& named_after);

// What the snapshot knows to be at `path`.
std::optional<State> state_in(const Snapshot& snapshot, std::string_view path);

// A fetch or a new branch takes nothing away, and is no change.
bool differs(const Repository& before, const Repository& after);

// Whether it is what any build or test leaves behind: new output, or more lines in a log.
bool is_made_output(const Store& store, const Change& change);
bool has_only_grown(const Store& store, const Change& change);

// As `git switch -c` does. There is then nothing to put back.
bool only_adds_branches(const Record& record);

// Whether the call only switched branches or pulled, so that others wrote what it changed.
bool only_checks_out(const Record& record);

// Whether it is surely the call's own change to a file of the work, and not to output or git's
// files.
bool is_edit_of_work(const Record& record, const Change& change);

// Whether the call left a repository that git could read as one that it cannot, or with
// damaged objects.
bool is_wrecked(const RepositoryChange& change);

// Whether it is one of the files that say that a merge, a rebase or a cherry-pick is under way.
bool is_operation_state(const Repository& repository, std::string_view path);

}  // namespace undo
