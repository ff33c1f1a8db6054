#pragma once

#include <string>
#include <vector>

#include "os/git.hpp"
#include "undo/capture/repository.hpp"
#include "undo/store/record.hpp"

// Undo in a repository only adds: a deleted ref, a dropped stash, what was staged. No branch and no
// HEAD is moved, since commits may have been made on it since.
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
  StagedFiles staged;
  std::vector<std::string> notes;  // What is not put back, and how to get it.

  bool empty() const { return refs.empty() && stashes.empty() && staged.empty() && !remakes_index; }
};

RefReversal ref_reversal_of(const Store& store, const RepositoryChange& change, bool force);

// What `now.staged` will be once the reversal is done.
std::string staged_after(const Repository& now, const RefReversal& reversal);

// Gives a description of each thing that git refused.
std::vector<std::string> restore_refs(const Store& store, const Repository& repository,
                                      const RefReversal& reversal);

}  // namespace undo
