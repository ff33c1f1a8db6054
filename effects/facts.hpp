#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "project/disk.hpp"

// The seam between prediction and the machine. Paths are absolute. A fact that cannot be had is an
// empty optional, which is never taken for good news.
namespace effects {

using project::Entry;

// A way in which a work tree differs from its last commit.
struct Change {
  enum class Kind { edited, staged, untracked, ignored, unversioned, checkout, deleted };

  Kind kind;                // `unversioned` is for a file that is in no repository.
  std::string path;         // An ignored folder or a nested checkout is one change.
  bool added = false;       // It is staged, and the last commit has no such file.
  bool unwatched = false;   // It is marked assume-unchanged, so git does not know of the edit.
  size_t files = 1;         // In a folder, once it has been looked into.
  bool more_files = false;  // There were too many to count.
};

struct Branches {
  std::string current;  // Empty when detached.
  std::string primary;  // The remote's default branch; empty if it is not recorded.
};

struct Remotes {
  std::string own;  // The project's: `origin`, or the only one. Empty if there is none.
  std::string own_address;
  bool redirected = false;  // A setting may send a push to another branch or remote than it names.
  std::map<std::string, std::string> followed;  // By local branch, the remote that it pulls from.
};

// The lines that a commit or a push would add to one file.
struct Addition {
  std::string path;
  std::string lines;
};

class Facts : public project::Disk {
 public:
  // These run git. `repository` is the top of a work tree.

  // At least the changes at, below or above `within`. Asking about less is quicker.
  virtual std::optional<std::vector<Change>> changes(const std::string& repository,
                                                     const std::string& within) = 0;
  // Why git gives no answers about it, in a phrase; empty if that is not known.
  virtual std::string obstacle(const std::string& repository) = 0;
  virtual std::optional<Branches> branches(const std::string& repository) = 0;
  virtual std::optional<Remotes> remotes(const std::string& repository) = 0;
  virtual std::optional<size_t> stashes(const std::string& repository) = 0;
  virtual std::optional<std::vector<std::string>> files_in(const std::string& repository,
                                                           const std::string& revision) = 0;

  // The outermost folders that hold no tracked file and are not ignored, empty ones included.
  virtual std::optional<std::vector<std::string>> untracked_folders(
      const std::string& repository) = 0;

  // The tracked files whose content is no longer that of `revision`.
  virtual std::optional<std::vector<std::string>> changed_since(const std::string& repository,
                                                                const std::string& revision) = 0;
  // Someone other than the user whose commits the remote's branch holds, beyond those of the
  // default branch. Empty if there is nobody. Bots count only `with_bots`.
  virtual std::string other_author(const std::string& /*repository*/, const std::string& /*remote*/,
                                   const std::string& /*branch*/, bool /*with_bots*/) {
    return "";
  }
  // Whether the newest stash was made on a branch that another worktree has checked out.
  virtual bool has_stash_from_elsewhere(const std::string& /*repository*/) { return false; }
  // By the commits up to `revision` that no remote holds or, if that is empty, by what is staged.
  virtual std::optional<std::vector<Addition>> additions(const std::string& /*repository*/,
                                                         const std::string& /*revision*/) {
    return std::vector<Addition>();
  }
  virtual std::string committed_text(const std::string& /*repository*/,
                                     const std::string& /*path*/) {
    return "";
  }

  // The commits that nothing would hold if `branch` (or HEAD) were moved to `revision`, or removed
  // when that is empty. Nothing if either is not found.
  virtual std::optional<size_t> commits_left(const std::string& repository,
                                             const std::string& branch,
                                             const std::string& revision) = 0;
};

// A link counts, wherever it leads.
inline bool is_file(Facts& facts, const std::string& path) {
  const Entry::Kind kind = facts.entry(path).kind;
  return kind == Entry::Kind::file || kind == Entry::Kind::link;
}

// The folders that rules refer to.
struct Places {
  std::string home;
  std::string project;
  std::string temporary;  // $TMPDIR; empty when unset.
  std::string config;     // The guard's own three folders.
  std::string state;
  std::string data;
  std::string program;
  std::string relay;
  std::string key_file;  // Empty when there is none.
  std::string plugin;    // The folder of the plugin that started the hook; empty if none did.
                         // The agents' own folders, by the names that rules give them.
  std::map<std::string, std::string, std::less<>> agents;
  std::string_view loaded_file;  // The name of files that set variables for the agent's hooks.
  std::string checkout;  // The top of the work tree that the project is in; empty if there is none.
  std::vector<std::string> added;  // Folders that the user has added to the session.
};

}  // namespace effects
