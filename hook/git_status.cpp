#include "hook/git_status.hpp"

#include <sys/stat.h>

#include <algorithm>
#include <future>

#include "os/file.hpp"
#include "os/path.hpp"
#include "text/digest.hpp"
#include "text/strings.hpp"

namespace hook {
namespace {

using effects::Change;

constexpr size_t kMostCompared = 32;  // Each takes a run of git.
constexpr size_t kLargestFileHashed = size_t{256} << 20;

bool is_there(const std::string& path) {
  struct stat status {};
  return lstat(path.c_str(), &status) == 0;
}

// A record of `git status --porcelain`.
void add_status(std::vector<Change>& changes, const std::string& repository,
                std::string_view record) {
  if (record.size() < 4) return;
  const std::string path = os::normal_path(repository, record.substr(3));
  if (record[0] == '!') return changes.push_back({Change::Kind::ignored, path});
  if (record[0] == '?')
    return changes.push_back(
        {record.ends_with('/') ? Change::Kind::checkout : Change::Kind::untracked, path});
  const bool added = record[0] == 'A' || record[1] == 'A';
  for (const auto& [mark, kind] :
       {std::pair{record[1], Change::Kind::edited}, {record[0], Change::Kind::staged}}) {
    if (mark != ' ') changes.push_back({mark == 'D' ? Change::Kind::deleted : kind, path, added});
  }
  // After `git rm --cached`, bringing the committed file back replaces the one that is there.
  if (record.starts_with("D  ") && is_there(path)) changes.push_back({Change::Kind::staged, path});
}

// Filters do not run here, so git takes a file of Git LFS for edited once it has been touched. The
// index holds a pointer with the digest of its content, which tells without the filter.
void drop_touched_files(const os::Git& git, const std::string& repository,
                        std::vector<Change>& changes) {
  std::vector<std::string> arguments{"ls-files", "-z", "--"};
  for (const Change& change : changes) {
    if (change.kind == Change::Kind::edited && arguments.size() < kMostCompared)
      arguments.push_back(":(literal,attr:filter=lfs)" +
                          std::string(os::relative_to(change.path, repository)));
  }
  const std::string stored = arguments.size() == 3 ? "" : git.run(arguments).value_or("");
  for (const std::string_view name : os::split_at_nul(stored)) {
    const std::string path = os::join_path(repository, name);
    const std::string pointer =
        git.run({"cat-file", "blob", ":0:" + std::string(name)}).value_or("");
    const auto content =
        pointer.starts_with("version ") ? os::read_file(path, kLargestFileHashed) : std::nullopt;
    if (content && text::contains(pointer, "\noid sha256:" + text::digest(*content) + '\n'))
      std::erase_if(changes, [&](const Change& change) {
        return change.kind == Change::Kind::edited && change.path == path;
      });
  }
}

// `record` is "h MODE OBJECT STAGE\tPATH".
bool is_as_in_index(const os::Git& git, const std::string& path, std::string_view record) {
  const auto object = git.run({"hash-object", "--no-filters", "--", path});
  return object && text::trim(*object) == text::split(record).at(2);
}

}  // namespace

std::optional<std::vector<Change>> read_status(const GitAt& git_at, const std::string& repository,
                                               const std::string& part) {
  // Some file systems ignore case, so the path may be spelled otherwise than git has it.
  const std::string pathspec = part.empty() ? "." : ":(icase,literal)" + part;
  const os::Git git = git_at(repository);
  auto listing = std::async([&]() -> std::optional<std::string> {
    // With core.worktree, git's answer would be about other files than the ones that we name.
    if (git.run({"rev-parse", "--show-toplevel"}) != os::real_path(repository) + '\n')
      return std::nullopt;
    return git.run({"ls-files", "-z", "-v", "--stage", "--", pathspec});
  });
  const auto status = git.run_unfiltered({"status", "--porcelain", "-z", "--untracked-files=all",
                                          "--ignored=matching", "--no-renames",
                                          "--ignore-submodules=all", "--", pathspec});
  const auto index = listing.get();
  if (!status || !index) return std::nullopt;
  std::vector<Change> changes;
  for (const std::string_view record : os::split_at_nul(*status))
    add_status(changes, repository, record);
  if (is_there(repository + "/.gitattributes")) drop_touched_files(git, repository, changes);

  size_t unwatched = 0;
  // Status says nothing of submodules, nor of files that git was told not to look at.
  for (const std::string_view record : os::split_at_nul(*index)) {
    const bool submodule = record.substr(1).starts_with(" 160000");
    if (!submodule && record[0] != 'S' && text::is_upper(record[0])) continue;
    const std::string path = os::join_path(repository, record.substr(record.find('\t') + 1));
    if (!is_there(submodule ? path + "/.git" : path)) continue;
    if (!submodule && ++unwatched <= kMostCompared && is_as_in_index(git, path, record)) continue;
    changes.push_back({.kind = submodule ? Change::Kind::checkout : Change::Kind::edited,
                       .path = path,
                       .unwatched = !submodule && text::to_lower(record[0]) != 's'});
    if (!submodule || git.run({"config", "--bool", "submodule.recurse"}) != "true\n") continue;
    const auto inner = read_status(git_at, path, "");
    if (!inner) return std::nullopt;
    std::ranges::copy_if(*inner, std::back_inserter(changes),
                         [](const Change& change) { return change.kind <= Change::Kind::staged; });
  }
  return changes;
}

}  // namespace hook
