#pragma once

#include <optional>
#include <string>
#include <vector>

#include "os/git.hpp"
#include "undo/capture/repository.hpp"
#include "undo/store/record.hpp"

// Undo in a repository mostly adds: a deleted ref, a dropped stash, what was staged. HEAD and its
// branch move only for a change that `resumes`, and only from where the call left them.
namespace undo {

// With the time that a person would give it, not a hook's.
os::Git patient_git(const Store& store, const Repository& repository);

Repository repository_now(const Store& store, const Repository& earlier);

// It refers to the text of the change that it was made from.
struct RefReversal {
  Refs refs;
  std::vector<Stash> stashes;
  bool has_other_stashes = false;
  bool remakes_index = false;
  std::optional<Repository> head;  // Where HEAD goes back to.
  Refs moved;                      // The branches that go back with it.
  StagedFiles staged;
  std::vector<std::string> notes;  // What is not put back, and how to get it.

  bool empty() const {
    return refs.empty() && stashes.empty() && staged.empty() && !remakes_index && !head;
  }
};

bool has_same_head(const Repository& one, const Repository& other);

// The branches among `refs` whose files git could not all check out, each with the cause.
std::vector<std::string> unusable_branches(const Store& store, const Repository& repository,
                                           const Refs& refs);

RefReversal ref_reversal_of(const Store& store, const RepositoryChange& change, bool force);

// What `now.staged` will be once the reversal is done.
std::string staged_after(const Repository& now, const RefReversal& reversal);

// Gives a description of each thing that git refused.
std::vector<std::string> restore_refs(const Store& store, const Repository& repository,
                                      const RefReversal& reversal);

}  // namespace undo
