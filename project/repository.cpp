#include "project/repository.hpp"

#include "os/path.hpp"
#include "text/strings.hpp"

namespace project {
namespace {

// Where one of git's one-line files points, after `label`; empty if there is no such file.
std::string pointed_to(Disk& disk, const std::string& file, std::string_view label = "") {
  const std::string line = disk.contents(file).value_or("");
  if (line.empty() || !line.starts_with(label)) return "";
  return os::normal_path(os::parent_of(file), text::trim(line.substr(label.size()), "\r\n"));
}

}  // namespace

std::optional<GitFolders> git_folders_of(Disk& disk, const std::string& tree) {
  const std::string marker = os::join_path(tree, ".git");
  const Entry::Kind kind = disk.entry(marker).kind;
  std::string own = kind == Entry::Kind::directory ? marker : pointed_to(disk, marker, "gitdir: ");
  if (own.empty() && kind == Entry::Kind::link && disk.exists(marker + "/HEAD")) own = marker;
  if (own.empty()) return std::nullopt;
  const std::string common = pointed_to(disk, own + "/commondir");
  return GitFolders{own, common.empty() ? own : common};
}

std::string work_tree_of(Disk& disk, std::string_view path, std::string_view home) {
  for (const std::string_view folder : os::and_above(path)) {
    if (os::is_within(home, folder)) break;
    if (disk.exists(os::join_path(folder, ".git"))) return std::string(folder);
  }
  return "";
}

std::string main_checkout_of(Disk& disk, const std::string& tree) {
  const auto folders = git_folders_of(disk, tree);
  // The repository must name this worktree in turn, or any folder could pass for one.
  if (!folders || folders->common != os::parent_of(os::parent_of(folders->own)) ||
      pointed_to(disk, folders->own + "/gitdir") != os::join_path(tree, ".git"))
    return tree;
  return os::base_name(folders->common) == ".git" ? os::parent_of(folders->common)
                                                  : folders->common;
}

}  // namespace project
