#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "os/path.hpp"
#include "undo/store/state.hpp"

namespace undo {

// The order of a walk: a folder, then all that is in it, then its next sibling.
bool precedes(std::string_view one, std::string_view other);

struct WalkOrder {
  using is_transparent = void;
  bool operator()(std::string_view one, std::string_view other) const {
    return precedes(one, other);
  }
};

struct Entry {
  std::string_view path;  // Has no link above it. The Store keeps it alive, with a NUL after it.
  State state;
};

// In the order of a walk. A path with no entry is missing if the nearest entry above it is
// `stored`; otherwise nothing is known of it.
using Entries = std::vector<Entry>;

const Entry* find_entry(const Entries& entries, std::string_view path);

// Commits and staged content that no remote holds, as git packs. Each pack adds to those before it.
struct History {
  Held held = Held::not_yet;
  std::vector<Id> packs;
  std::string tips;     // What the packs lead up to, one object a line.
  std::string pushed;   // What they leave to the remotes. Empty when they hold everything.
  std::string remotes;  // The remotes' addresses, one a line.
};

// A work tree's git. The lists are as git printed them; undo/capture/repository.hpp reads them.
struct Repository {
  std::string tree;
  std::string folder;  // Its own git folder.
  std::string common;  // The one that it shares with linked worktrees; mostly the same.
  std::string stamp;   // Git is asked again only when this has changed, or is empty.
  Time ignores = 0;    // When the top .gitignore last changed.
  bool readable = false;
  bool indexed = false;
  std::string head;
  std::string refs;
  std::string stashes;
  std::string staged;
  History history;
  std::string branch;  // The full name of the ref that HEAD points to; "HEAD" if it is detached.
  std::string picked;  // "OBJECT NAME" for CHERRY_PICK_HEAD and its like, where they are no files.
};

// A long list of entries that snapshots share, so that each stores only how it differs.
struct Base {
  std::string name;
  Entries entries;
};

struct Snapshot {
  std::shared_ptr<const Entries> entries = std::make_shared<Entries>();
  std::vector<Repository> repositories;
  std::shared_ptr<const Base> base;
  std::vector<std::string> linked;  // Places outside the project that it links to. Not stored.
  bool whole = true;                // False if time ran out before every folder was listed.
};

// The innermost repository whose work tree holds `path`.
const Repository* repository_of(const std::vector<Repository>& repositories, std::string_view path);
const Repository* repository_at(const std::vector<Repository>& repositories, std::string_view tree);

// Calls `visit(left, right)` for each path in either list, in order; null stands for no entry.
template <typename Visit>
void for_each_pair(const Entries& lefts, const Entries& rights, Visit visit) {
  auto left = lefts.begin();
  auto right = rights.begin();
  while (left != lefts.end() || right != rights.end()) {
    if (left != lefts.end() && right != rights.end() && left->path == right->path) {
      visit(&*left++, &*right++);
    } else if (right == rights.end() ||
               (left != lefts.end() && precedes(left->path, right->path))) {
      visit(&*left++, static_cast<const Entry*>(nullptr));
    } else {
      visit(static_cast<const Entry*>(nullptr), &*right++);
    }
  }
}

}  // namespace undo
