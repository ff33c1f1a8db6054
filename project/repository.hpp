// The one reader of git's own files. What takes more than a look at them is asked of git:
// os/git.hpp.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "project/disk.hpp"

namespace project {

struct GitFolders {
  std::string own;     // Holds the work tree's HEAD and index.
  std::string common;  // Holds the objects and branches, which linked worktrees share.
};
// Nothing if `tree` has no .git.
std::optional<GitFolders> git_folders_of(Disk& disk, const std::string& tree);

// The top of the work tree that holds `path`; empty if there is none. With `home`, a repository
// of dotfiles in that folder or above it does not count.
std::string work_tree_of(Disk& disk, std::string_view path, std::string_view home = "");

// For a linked worktree, the checkout that it was made from; for any other folder, itself.
std::string main_checkout_of(Disk& disk, const std::string& tree);

}  // namespace project
