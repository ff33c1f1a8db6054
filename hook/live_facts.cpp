#include "hook/live_facts.hpp"

#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <filesystem>
#include <tuple>

#include "hook/git_status.hpp"
#include "os/file.hpp"
#include "os/path.hpp"
#include "text/pattern.hpp"
#include "text/strings.hpp"

namespace hook {
namespace {

using effects::Change;

constexpr std::chrono::seconds kGitTime{2};

constexpr size_t kMostPartsAsked = 3;  // After these, one look at the whole repository is quicker.

}  // namespace

os::Git LiveFacts::git(const std::string& repository) {
  if (deadline_ == os::Deadline::max()) deadline_ = os::Clock::now() + kGitTime;
  return {project_, {"-C", repository}, deadline_};
}

std::optional<std::vector<Change>> LiveFacts::changes(const std::string& repository,
                                                      const std::string& within) {
  // Git folds only ASCII, and a file system may spell other letters in two ways.
  std::string part(os::relative_to(within, repository));
  const auto other = std::ranges::find_if(part, [](char c) { return (c & 0x80) != 0; });
  if (other != part.end()) {
    const size_t slash = part.rfind('/', static_cast<size_t>(other - part.begin()));
    part.resize(slash == std::string::npos ? 0 : slash);
  }
  if (changes_.contains({repository, ""}) ||
      (changes_.size() >= kMostPartsAsked && !changes_.contains({repository, part})))
    part.clear();
  const auto [known, added] = changes_.try_emplace({repository, part});
  if (added)
    known->second =
        read_status([this](const std::string& top) { return git(top); }, repository, part);
  return known->second;
}

std::string LiveFacts::obstacle(const std::string& repository) {
  struct stat status {};
  if (git(repository).is_late()) return "git took over 2 seconds";
  const bool foreign = stat(repository.c_str(), &status) == 0 && status.st_uid != geteuid();
  return foreign && !git(repository).run({"rev-parse", "--git-dir"})
             ? "another user owns the repository and git's safe.directory does not list it"
             : "";
}

std::optional<effects::Branches> LiveFacts::branches(const std::string& repository) {
  const auto refs =
      git(repository)
          .run({"for-each-ref", "--format=%(HEAD)%(refname:lstrip=2) %(symref:lstrip=3)",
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
  const auto settings = git(repository).run({"config", "--list", "-z"});
  if (!settings) return std::nullopt;
  effects::Remotes remotes;
  std::map<std::string, std::string_view> addresses;
  for (const std::string_view setting : os::split_at_nul(*settings)) {
    const std::string_view key = setting.substr(0, setting.find('\n'));
    const std::string_view value = setting.substr(std::min(key.size() + 1, setting.size()));
    const std::string_view middle =
        key.substr(key.find('.') + 1, key.rfind('.') - key.find('.') - 1);
    if (text::matches("remote.*.url", key)) addresses[std::string(middle)] = value;
    if (text::matches("branch.*.remote", key)) remotes.followed[std::string(middle)] = value;
    if (text::matches_any("remote.*.push remote.*.mirror remote.pushdefault branch.*.pushremote",
                          key) ||
        (key == "push.default" && !text::one_of(value, "simple current nothing")))
      remotes.redirected = true;
  }
  const auto own = addresses.size() == 1 ? addresses.begin() : addresses.find("origin");
  if (own != addresses.end()) std::tie(remotes.own, remotes.own_address) = *own;
  return remotes;
}

std::optional<size_t> LiveFacts::stashes(const std::string& repository) {
  const auto list = git(repository).run({"stash", "list", "--format=%H"});
  if (!list) return std::nullopt;
  return static_cast<size_t>(std::ranges::count(*list, '\n'));
}

std::optional<std::vector<std::string>> LiveFacts::files_in(const std::string& repository,
                                                            const std::string& revision) {
  const auto list =
      git(repository).run({"ls-tree", "-r", "-z", "--name-only", "--end-of-options", revision});
  if (!list) return std::nullopt;
  std::vector<std::string> files;
  for (const std::string_view name : os::split_at_nul(*list))
    files.push_back(os::join_path(repository, name));
  return files;
}

std::optional<std::vector<std::string>> LiveFacts::untracked_folders(
    const std::string& repository) {
  const auto list =
      git(repository).run({"ls-files", "-z", "--others", "--directory", "--exclude-standard"});
  if (!list) return std::nullopt;
  std::vector<std::string> folders;
  for (const std::string_view name : os::split_at_nul(*list)) {
    if (name.ends_with('/')) folders.push_back(os::normal_path(repository, name));
  }
  return folders;
}

// `git diff` would rewrite the index, and --name-only alone lists files that were merely touched.
std::optional<std::vector<std::string>> LiveFacts::changed_since(const std::string& repository,
                                                                 const std::string& revision) {
  const auto list =
      git(repository)
          .run_unfiltered({"diff-index", "--numstat", "-z", "--no-renames",
                           "--ignore-submodules=all", "--end-of-options", revision, "--"});
  if (!list) return std::nullopt;
  std::vector<std::string> files;
  for (const std::string_view record : os::split_at_nul(*list)) {
    const size_t name = record.find('\t', record.find('\t') + 1) + 1;
    files.push_back(os::join_path(repository, record.substr(name)));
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
      text::parse_number(text::trim(git(repository).run(std::move(arguments)).value_or("")));
  if (!count) return std::nullopt;
  return static_cast<size_t>(*count);
}

}  // namespace hook
