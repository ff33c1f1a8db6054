#include "review/commits.hpp"

#include <algorithm>

#include "os/file.hpp"
#include "os/git.hpp"
#include "os/path.hpp"
#include "text/strings.hpp"
#include "undo/capture/coverage.hpp"
#include "undo/restore/commits.hpp"
#include "undo/restore/refs.hpp"
#include "undo/store/objects.hpp"

namespace review {

std::vector<std::string> CommitReader::users_files(const undo::RepositoryChange& change,
                                                   const std::string& commit, bool is_only_one) {
  // An amended commit has the parent of the one that it replaces.
  const bool only_one = is_only_one && !change.before.head.empty();
  const std::string listed =
      undo::patient_git(store_, change.after)
          .run({"diff-tree", "-r", "-z", "--root", "--no-commit-id",
                only_one ? change.before.head : commit, only_one ? commit : "--"})
          .value_or("");
  const auto fields = os::split_at_nul(listed);
  std::vector<std::string> files;
  // Each is ":MODE MODE OBJECT OBJECT STATUS", and then the path.
  for (size_t i = 0; i + 1 < fields.size(); i += 2) {
    const std::string path = os::join_path(change.after.tree, fields[i + 1]);
    const auto words = text::split(fields[i]);
    if (!committed_.insert(path).second && first_.contains(path)) continue;
    const auto committed = undo::id_from(words.at(2));
    const auto first = first_.find(path);
    const auto was_as_committed = [&](const undo::State& state) {
      if (!state.has_content()) return committed == undo::Id{};
      // Git may keep it with other line endings.
      return !state.hashed() || state.held == undo::Held::borrowed || state.id == committed ||
             undo::id_of(text::replace_all(undo::read_object(store_, state.id).value_or(""), "\r\n",
                                           "\n")) == committed;
    };
    if (words[1] != "160000" &&
        (first == first_.end() || (committed && !was_as_committed(first->second))))
      files.emplace_back(fields[i + 1]);
  }
  return files;
}

std::vector<CommitMade> CommitReader::read(const undo::Record& call) {
  for (const undo::Change& change : call.changes) first_.try_emplace(change.path, change.before);
  std::vector<CommitMade> commits;
  for (const undo::RepositoryChange& change : call.repositories) {
    const std::vector<undo::Commit> made = undo::commits_made(store_, call, change);
    const bool replays =
        change.resumes || text::contains_any(call.text, "rebase merge cherry-pick pull");
    for (auto commit = made.rbegin(); commit != made.rend(); ++commit) {
      commits.push_back({commit->id, commit->subject,
                         replays && !text::contains(call.text, "commit")
                             ? std::vector<std::string>()
                             : users_files(change, commit->id, made.size() == 1)});
      made_.emplace_back(call.started, commits.back());
    }
  }
  return commits;
}

std::string CommitReader::taken_along_by(const hook::Irreversible& push,
                                         const std::string& project) {
  std::vector<std::string> taken;
  for (; pushed_ < made_.size() && made_[pushed_].first <= push.time; ++pushed_)
    std::ranges::copy(made_[pushed_].second.took_along, std::back_inserter(taken));
  const os::Git git(project, {"-C", project}, os::Clock::now() + std::chrono::minutes(1));
  for (const std::string& id : push.pushed) {
    if (std::ranges::any_of(made_, [&](const auto& made) { return made.second.id == id; }))
      continue;
    // Only the first few are named.
    const std::string subject =
        taken.size() > 8
            ? ""
            : git.run({"log", "-1", "--format=%s", "--end-of-options", id}).value_or("");
    taken.push_back("the commit " + undo::Commit{id, std::string(text::trim(subject))}.title());
  }
  return taken.empty() ? "" : ", which took along work of yours: " + undo::some_of(taken);
}

}  // namespace review
