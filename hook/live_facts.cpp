#include "hook/live_facts.hpp"

#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <filesystem>
#include <tuple>

#include "effects/path.hpp"
#include "effects/pattern.hpp"
#include "hook/git_status.hpp"
#include "os/environment.hpp"
#include "text/strings.hpp"
#include "undo/capture/coverage.hpp"

namespace hook {
namespace {

using effects::Change;
using effects::Entry;

constexpr size_t kMostNames = 50'000;
constexpr size_t kLargestDefinition = size_t{1} << 20;
constexpr std::string_view kNul{"\0", 1};

constexpr size_t kMostPartsAsked = 3;  // After these, one look at the whole repository is quicker.

uint64_t stamp_of(const struct stat& status) {
#ifdef __APPLE__
  const timespec& written = status.st_mtimespec;
#else
  const timespec& written = status.st_mtim;
#endif
  return (static_cast<uint64_t>(written.tv_sec) * 1'000'000'000 +
          static_cast<uint64_t>(written.tv_nsec)) ^
         (static_cast<uint64_t>(status.st_size) << 40);
}

}  // namespace

Entry LiveFacts::entry(const std::string& path) {
  struct stat status {};
  if (lstat(path.c_str(), &status) != 0) {
    return {errno == ENOENT || errno == ENOTDIR || errno == ENAMETOOLONG ? Entry::Kind::missing
                                                                         : Entry::Kind::other};
  }
  if (S_ISREG(status.st_mode)) {
    return {.kind = Entry::Kind::file,
            .executable = (status.st_mode & S_IXUSR) != 0,
            .stamp = stamp_of(status)};
  }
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

bool LiveFacts::checkpoints_on() {
  return checkpoints_.limits.enabled;
}

bool LiveFacts::checkpointed(const std::string& path) {
  const auto overlaps = [&](const std::string& gap) {
    return effects::is_within(gap, path) || effects::is_within(path, gap);
  };
  return std::ranges::none_of(unsaved_, overlaps) && undo::covers(checkpoints_, path);
}

std::optional<std::vector<Change>> LiveFacts::changes(const std::string& repository,
                                                      const std::string& within) {
  // Git folds only ASCII, and a file system may spell other letters in two ways.
  std::string part(effects::relative_to(within, repository));
  const auto other = std::ranges::find_if(part, [](char c) { return (c & 0x80) != 0; });
  if (other != part.end()) {
    const size_t slash = part.rfind('/', static_cast<size_t>(other - part.begin()));
    part.resize(slash == std::string::npos ? 0 : slash);
  }
  if (changes_.contains({repository, ""}) ||
      (changes_.size() >= kMostPartsAsked && !changes_.contains({repository, part})))
    part.clear();
  const auto [known, added] = changes_.try_emplace({repository, part});
  if (added) known->second = read_status(git_, repository, part);
  return known->second;
}

std::string LiveFacts::obstacle(const std::string& repository) {
  struct stat status {};
  if (git_.out_of_time()) return "git took over 2 seconds";
  const bool foreign = stat(repository.c_str(), &status) == 0 && status.st_uid != geteuid();
  return foreign && !git_.ask(repository, {"rev-parse", "--git-dir"})
             ? "another user owns the repository and git's safe.directory does not list it"
             : "";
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

std::optional<effects::Remotes> LiveFacts::remotes(const std::string& repository) {
  const auto settings = git_.ask(repository, {"config", "--list", "-z"});
  if (!settings) return std::nullopt;
  effects::Remotes remotes;
  std::map<std::string, std::string_view> addresses;
  for (const std::string_view setting : text::split(*settings, kNul)) {
    const std::string_view key = setting.substr(0, setting.find('\n'));
    const std::string_view value = setting.substr(std::min(key.size() + 1, setting.size()));
    const std::string_view middle =
        key.substr(key.find('.') + 1, key.rfind('.') - key.find('.') - 1);
    if (effects::matches("remote.*.url", key)) addresses[std::string(middle)] = value;
    if (effects::matches("branch.*.remote", key)) remotes.followed[std::string(middle)] = value;
    if (effects::matches_any("remote.*.push remote.*.mirror remote.pushdefault branch.*.pushremote",
                             key) ||
        (key == "push.default" && !text::one_of(value, "simple current nothing")))
      remotes.redirected = true;
  }
  const auto own = addresses.size() == 1 ? addresses.begin() : addresses.find("origin");
  if (own != addresses.end()) std::tie(remotes.own, remotes.own_address) = *own;
  return remotes;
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
