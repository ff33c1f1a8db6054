#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "os/file.hpp"
#include "os/git.hpp"
#include "undo/store/snapshot.hpp"
#include "undo/store/store.hpp"

// What git says of a repository. Nothing here writes in it.
namespace undo {

// Where the git folders of the work tree at `tree` are; nothing if it has no .git.
std::optional<Repository> locate_repository(const std::string& tree);

os::Git git_for(const Store& store, const Repository& repository, os::Deadline deadline);

// Fills in the head, the refs, the stashes and what is staged.
void read_repository(const os::Git& git, Repository& repository);

// Adds to `repository.history` what none of its packs holds. Of a large one, what a remote's
// default branch holds is left out, unless the repository is `doomed`.
void save_history(Store& store, const os::Git& git, Repository& repository, bool doomed = false);

// Whether every object that the repository's state leads to is there and has its right bytes, up to
// what its history leaves to the remotes. If git ran out of time or room, they are taken to be.
bool has_sound_objects(const os::Git& git, const Repository& repository);

// Whether an object or a pack has been added, removed or replaced.
bool has_touched_objects(const Repository& repository, Time since);

// From a ref's full name to its object. The stash and symbolic refs are left out.
using Refs = std::map<std::string_view, std::string_view>;
Refs refs_of(const Repository& repository);

struct Stash {
  std::string_view commit;
  std::string_view message;
};
std::vector<Stash> stashes_of(const Repository& repository);  // Newest first.

// What `one` has and `other` has not.
Refs refs_only_in(const Repository& one, const Repository& other);
std::vector<Stash> stashes_only_in(const Repository& one, const Repository& other);

// Each as "MODE OBJECT", with a mode of zeros where there is no such file.
struct Staged {
  std::string committed;
  std::string staged;
  bool intended = false;  // By `git add -N`, which is not the same as staging an empty file.
};
using StagedFiles = std::map<std::string, Staged>;
StagedFiles staged_in(const Repository& repository);

// Every object that the repository's state leads to, one a line.
std::string tips_of(const Repository& repository);

// The files in a repository's index or in a commit. Paths are relative to the work tree.
class Listing {
 public:
  static Listing of_index(Store& store, const os::Git& git);
  static Listing of_commit(Store& store, const os::Git& git, std::string_view commit,
                           const std::vector<std::string>& paths);

  std::string_view object_at(std::string_view path) const;  // Empty if there is none.
  std::optional<Id> id_at(std::string_view path) const;
  bool has_any_in(std::string_view path) const;

 private:
  std::vector<std::pair<std::string_view, std::string_view>> files_;  // Path and object, sorted.
};

}  // namespace undo
