#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "os/git.hpp"
#include "undo/store/snapshot.hpp"
#include "undo/store/store.hpp"

namespace undo {

// Gets back what checkpoints left to git: from the repository itself, else from the packs in the
// store, else from its remotes. The last two are put together in a scratch repository.
class Recovery {
 public:
  Recovery(Store& store, bool may_fetch) : store_(store), may_fetch_(may_fetch) {}

  // Copies blobs into the store, as far as they can be had.
  void gather(std::set<Id> ids, const std::vector<Repository>& lenders);

  // Gives the repository the objects that its saved history needs. False if some cannot be had.
  bool supply(const Repository& repository);

 private:
  struct Scratch {
    Repository repository;
    std::vector<Id> packs;
    bool fetched = false;
  };

  Scratch& scratch_for(const Repository& lender);
  void fetch(Scratch& scratch, const Repository& lender);
  void copy_blobs(const Repository& source, std::set<Id>& ids);

  Store& store_;
  bool may_fetch_;
  std::map<std::string, Scratch> scratches_;  // By the git folder that each stands in for.
};

// The addresses that would be fetched from, because a repository's pushed objects are gone.
std::vector<std::string> remotes_needed(const std::vector<Repository>& lenders);

}  // namespace undo
