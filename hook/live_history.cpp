#include <algorithm>
#include <cerrno>

#include "hook/live_facts.hpp"
#include "os/environment.hpp"
#include "os/path.hpp"
#include "text/strings.hpp"

namespace hook {

std::string LiveFacts::other_author(const std::string& repository, const std::string& remote,
                                    const std::string& branch, bool with_bots) {
  const std::string folder = "refs/remotes/" + remote + '/';
  const auto authors = [&](std::vector<std::string> range) {
    range.insert(range.begin(), {"log", "--format=%an <%ae>", "--ignore-missing", "-1000"});
    range.emplace_back("--");
    return git(repository).run(std::move(range)).value_or("");
  };
  if (!git(repository).run({"rev-parse", "--quiet", "--verify", folder + branch}))
    return git(repository).is_late() ? "someone" : "";
  std::string list =
      authors({folder + branch, "--not", folder + "HEAD", folder + "main", folder + "master"});
  // A branch that has been merged, as a long-lived one often is, has only its tip to go by.
  if (list.empty()) list = authors({"-1", folder + branch});
  const std::string own = text::lower(
      git(repository).run({"config", "--get-regexp", R"(^user\.(name|email)$)"}).value_or("") +
      "user.email " + std::string(os::variable("GIT_AUTHOR_EMAIL")) + '\n');
  for (const std::string_view author : text::split(list, "\n")) {
    const std::string name(text::trim(author.substr(0, author.rfind('<'))));
    const std::string address(text::trim(author.substr(author.rfind('<')), "<>"));
    const bool is_own =
        text::contains(own, text::lower("user.name " + name + '\n')) ||
        (!address.empty() && text::contains(own, text::lower("user.email " + address + '\n')));
    if (!is_own && (with_bots || !name.ends_with("[bot]"))) return name.empty() ? "someone" : name;
  }
  return git(repository).is_late() ? "someone" : "";
}

bool LiveFacts::has_stash_from_elsewhere(const std::string& repository) {
  // "WIP on BRANCH: …" or "On BRANCH: …".
  const std::string title =
      git(repository).run({"log", "-1", "--format=%s", "refs/stash", "--"}).value_or("");
  const auto words = text::split(std::string_view(title).substr(0, title.find(':')));
  if (words.size() < 2) return false;
  const std::string place = git(repository)
                                .run({"for-each-ref", "--format=%(HEAD)%(worktreepath)",
                                      "refs/heads/" + std::string(words.back())})
                                .value_or("");
  return place.starts_with(" /");
}

std::optional<std::vector<effects::Addition>> LiveFacts::additions(const std::string& repository,
                                                                   const std::string& revision) {
  constexpr size_t kLargestPatch = size_t{64} << 20;
  std::vector<std::string> arguments{"-c",
                                     "core.quotePath=false",
                                     revision.empty() ? "diff" : "log",
                                     "-p",
                                     "-U0",
                                     "--no-ext-diff",
                                     "--no-textconv",
                                     "--no-color",
                                     "--dst-prefix=b/"};
  if (revision.empty()) arguments.emplace_back("--cached");
  if (!revision.empty())
    arguments.insert(arguments.end(),
                     {"--format=", "--ignore-missing", revision, "--not", "--remotes"});
  arguments.emplace_back("--");
  const auto patch = git(repository).run(std::move(arguments), "", kLargestPatch);
  std::vector<effects::Addition> additions;
  // Any other failure would stop the commit or the push too.
  if (!patch) return errno == 0 ? std::optional(additions) : std::nullopt;
  for (const std::string_view line : text::lines(*patch)) {
    if (line.starts_with("+++ b/") || line.starts_with("+++ \"b/")) {
      additions.push_back(
          {os::join_path(repository, text::trim(line.substr(line.find('/') + 1), "\t\""))});
    } else if (line.starts_with('+') && !additions.empty()) {
      additions.back().lines.append(line.substr(1)) += '\n';
    }
  }
  return additions;
}

std::string LiveFacts::committed_text(const std::string& repository, const std::string& path) {
  return git(repository)
      .run({"cat-file", "blob", "HEAD:" + std::string(os::relative_to(path, repository))})
      .value_or("");
}

}  // namespace hook
