#pragma once

#include <string>
#include <vector>

#include "undo/store/call.hpp"
#include "undo/store/database.hpp"
#include "undo/store/snapshot.hpp"

namespace undo {

struct Change {
  std::string path;
  State before;
  // If a folder that cannot be entered hid it, its kind is unknown and `changed` is when the call
  // was seen to end.
  State after;
  bool named = false;     // The call's plan had it as a target.
  bool foreseen = false;  // And said that it might be lost.
  bool lost = false;      // It held uncommitted work, which is now nowhere but in the checkpoint.
  bool doubtful = false;  // The call was never seen to end, so this may be the user's own edit.
  std::string writer;     // Another session that wrote `before` while the call ran. Not stored.

  bool removes() const {
    return before.exists() && after.kind != Kind::unknown &&
           (after.kind != before.kind ||
            (before.has_content() && before.size > 0 && after.size == 0));
  }
};

struct RepositoryChange {
  Repository before;
  Repository after;
  bool foreseen = false;
  // The call began, ended or went on with a merge, a rebase or a cherry-pick. Its files only make
  // sense with HEAD where it was, so undo moves that back too.
  bool resumes = false;
};

// A finished checkpoint: what one call changed, with how each thing was before.
struct Record {
  int64_t number = 0;
  std::string project;
  std::string session;
  std::string tool;
  std::string text;
  Time started = 0;
  bool finished = false;  // Its after-hook came, and nothing of it runs on.
  bool by_undo = false;
  std::vector<Change> changes;  // In the order of a walk.
  std::vector<RepositoryChange> repositories;
  std::vector<Repository> lenders;  // Those whose history holds what the changes borrow.

  std::vector<DatabaseChange> databases;
  bool keeps_afters = true;  // What the call wrote is saved too, as it is not in older records.

  std::vector<int64_t> reverses;  // Of an undo: the calls that it took back, unless only in part.

  bool empty() const { return changes.empty() && repositories.empty() && databases.empty(); }
};

// A call that has begun: how things were, until it is known what the call changed.
struct OpenCall {
  Record record;
  Scope scope;
  bool background = false;
  std::vector<int64_t> beside;  // The calls that were running when it began.
  Snapshot project;             // Empty unless the scope is opaque.
  Snapshot named;
  std::vector<Id> databases;  // The objects that hold the state of each database in a server.
};

}  // namespace undo
