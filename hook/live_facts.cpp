#include "hook/live_facts.hpp"

#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <filesystem>

#include "effects/path.hpp"
#include "os/environment.hpp"
#include "text/strings.hpp"

namespace hook {
namespace {

using effects::Change;
using effects::Entry;

constexpr size_t kMostNames = 50'000;
constexpr size_t kLargestDefinition = size_t{1} << 20;
constexpr std::string_view kNul{"\0", 1};

// A record of `git status --porcelain`.
void add_status(std::vector<Change>& changes, const std::string& repository,
                std::string_view record) {
  if (record.size() < 4) return;
  const std::string path = effects::normal_path(repository, record.substr(3));
  if (record[0] == '!') return changes.push_back({Change::Kind::ignored, path});
  if (record[0] == '?')
    return changes.push_back(
        {record.ends_with('/') ? Change::Kind::checkout : Change::Kind::untracked, path});
  const bool added = record[0] == 'A' || record[1] == 'A';
  for (const auto& [mark, kind] :
       {std::pair{record[1], Change::Kind::edited}, {record[0], Change::Kind::staged}}) {
    if (mark != ' ') changes.push_back({mark == 'D' ? Change::Kind::deleted : kind, path, added});
  }
}

}  // namespace

Entry LiveFacts::entry(const std::string& path) {
  struct stat status {};
  if (lstat(path.c_str(), &status) != 0) {
    return {errno == ENOENT || errno == ENOTDIR || errno == ENAMETOOLONG ? Entry::Kind::missing
                                                                         : Entry::Kind::other};
  }
  if (S_ISREG(status.st_mode)) return {Entry::Kind::file};
  if (S_ISDIR(status.st_mode)) return {Entry::Kind::directory};
  if (!S_ISLNK(status.st_mode)) return {Entry::Kind::other};
  std::error_code error;
  std::string target = std::filesystem::read_symlink(path, error);
  return error ? Entry{Entry::Kind::other} : Entry{Entry::Kind::link, std::move(target)};
}

std::optional<std::vector<std::string>> LiveFacts::children(const std::string& folder) {
  auto names = os::list_directory(folder, kMostNames);
  if (!names && errno == EACCES) names.emplace();  // The command will see no more than we do.
  return names;
}

std::optional<std::string> LiveFacts::contents(const std::string& path) {
  return os::read_file(path, kLargestDefinition);
}

std::string LiveFacts::variable(const std::string& name) {
  return std::string(os::variable(name.c_str()));
}

std::optional<std::vector<Change>> LiveFacts::changes(const std::string& repository) {
  const auto [known, added] = changes_.try_emplace(repository);
  if (added) known->second = read_changes(repository);
  return known->second;
}

std::optional<std::vector<Change>> LiveFacts::read_changes(const std::string& repository) {
  const auto status = git_.ask_unfiltered(
      repository, {"status", "--porcelain", "-z", "--untracked-files=all", "--ignored=matching",
                   "--no-renames", "--ignore-submodules=all"});
  const auto index =
      status ? git_.ask(repository, {"ls-files", "-z", "-v", "--stage"}) : std::nullopt;
  if (!status || !index) return std::nullopt;
  std::vector<Change> changes;
  for (const std::string_view record : text::split(*status, kNul)) {
    add_status(changes, repository, record);
    // After `git rm --cached`, bringing the committed file back replaces the one that is there.
    if (!record.starts_with("D  ")) continue;
    const std::string path = effects::join_path(repository, record.substr(3));
    if (entry(path).kind != Entry::Kind::missing) changes.push_back({Change::Kind::staged, path});
  }
  // Status says nothing of submodules, nor of files that git was told not to look at.
  for (const std::string_view record : text::split(*index, kNul)) {
    const bool submodule = record.substr(1).starts_with(" 160000");
    if (!submodule && record[0] != 'S' && text::is_upper(record[0])) continue;
    const std::string path = effects::join_path(repository, record.substr(record.find('\t') + 1));
    if (entry(submodule ? path + "/.git" : path).kind == Entry::Kind::missing) continue;
    changes.push_back({submodule ? Change::Kind::checkout : Change::Kind::edited, path});
    if (!submodule || git_.ask(repository, {"config", "--bool", "submodule.recurse"}) != "true\n")
      continue;
    const auto inner = read_changes(path);
    if (!inner) return std::nullopt;
    std::ranges::copy_if(*inner, std::back_inserter(changes),
                         [](const Change& change) { return change.kind <= Change::Kind::staged; });
  }
  return changes;
}

std::optional<effects::Branches> LiveFacts::branches(const std::string& repository) {
  const auto refs = git_.ask(
      repository, {"for-each-ref", "--format=%(HEAD)%(refname:lstrip=2) %(symref:lstrip=3)",
                   "refs/heads", "refs/remotes/*/HEAD"});
  if (!refs) return std::nullopt;
  effects::Branches branches;
  for (const std::string_view line : text::split(*refs, "\n")) {
    const auto names = text::split(line.substr(1));
    if (line[0] == '*' && !names.empty()) branches.current = names[0];
    if (names.size() == 2 && (branches.primary.empty() || names[0] == "origin/HEAD"))
      branches.primary = names[1];
  }
  return branches;
}

std::optional<size_t> LiveFacts::stashes(const std::string& repository) {
  const auto list = git_.ask(repository, {"stash", "list", "--format=%H"});
  if (!list) return std::nullopt;
  return static_cast<size_t>(std::ranges::count(*list, '\n'));
}

std::optional<std::vector<std::string>> LiveFacts::files_in(const std::string& repository,
                                                            const std::string& revision) {
  const auto list =
      git_.ask(repository, {"ls-tree", "-r", "-z", "--name-only", "--end-of-options", revision});
  if (!list) return std::nullopt;
  std::vector<std::string> files;
  for (const std::string_view name : text::split(*list, kNul))
    files.push_back(effects::join_path(repository, name));
  return files;
}

std::optional<std::vector<std::string>> LiveFacts::untracked_folders(
    const std::string& repository) {
  const auto list =
      git_.ask(repository, {"ls-files", "-z", "--others", "--directory", "--exclude-standard"});
  if (!list) return std::nullopt;
  std::vector<std::string> folders;
  for (const std::string_view name : text::split(*list, kNul)) {
    if (name.ends_with('/')) folders.push_back(effects::normal_path(repository, name));
  }
  return folders;
}

// `git diff` would rewrite the index, and --name-only alone lists files that were merely touched.
std::optional<std::vector<std::string>> LiveFacts::changed_since(const std::string& repository,
                                                                 const std::string& revision) {
  const auto list = git_.ask_unfiltered(
      repository, {"diff-index", "--numstat", "-z", "--no-renames", "--ignore-submodules=all",
                   "--end-of-options", revision, "--"});
  if (!list) return std::nullopt;
  std::vector<std::string> files;
  for (const std::string_view record : text::split(*list, kNul)) {
    const size_t name = record.find('\t', record.find('\t') + 1) + 1;
    files.push_back(effects::join_path(repository, record.substr(name)));
  }
  return files;
}

std::optional<size_t> LiveFacts::commits_left(const std::string& repository,
                                              const std::string& branch,
                                              const std::string& revision) {
  const auto names = branches(repository);
  if (!names || revision.starts_with('-')) return std::nullopt;
  const std::string name = branch == "HEAD" ? names->current : branch;
  std::vector<std::string> arguments{
      "rev-list", "--count",   branch == "HEAD" ? branch : "refs/heads/" + branch,
      "--not",    "--remotes", "--tags"};
  if (!revision.empty()) {
    arguments.insert(arguments.end(), {revision + "^{commit}", "--exclude=" + name, "--branches"});
  } else if (name != names->current) {
    // Other branches do not count as keeping a commit, since the same command may delete them.
    arguments.emplace_back("HEAD");
  }
  arguments.emplace_back("--");
  const auto count =
      text::parse_number(text::trim(git_.ask(repository, std::move(arguments)).value_or("")));
  if (!count) return std::nullopt;
  return static_cast<size_t>(*count);
}

}  // namespace hook
