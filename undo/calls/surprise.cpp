#include "undo/calls/surprise.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <set>

#include "os/file.hpp"
#include "os/git.hpp"
#include "os/path.hpp"
#include "undo/calls/changes.hpp"
#include "undo/capture/repository.hpp"
#include "undo/databases/watch.hpp"
#include "undo/store/objects.hpp"

namespace undo {
namespace {

void add_git_losses(Store& store, const Record& record, const RepositoryChange& change,
                    Surprise& surprise, os::Deadline deadline) {
  const auto add = [&](const std::string& what) {
    if (std::ranges::count(surprise.lost, what) > 0) return;
    surprise.lost.push_back(what);
    if (change.before.history.held != Held::stored) surprise.unsaved.push_back(what);
  };
  if (is_wrecked(change)) {
    if (change.after.history.held != Held::late)
      add("the repository " + std::string(os::seen_from(record.project, change.before.folder)));
    return;
  }
  const os::Git git = git_for(store, change.after, deadline);
  for (const auto& [name, object] : refs_only_in(change.before, change.after)) {
    if (!name.starts_with("refs/heads/")) continue;
    const auto unreachable = git.run({"rev-list", "-1", std::string(object), "--not", "--all"});
    if (unreachable ? !unreachable->empty() : !git.is_late())
      add("the branch " + std::string(os::seen_from("refs/heads", name)));
  }
  // A stash that was applied has left its work in the files.
  const bool applied = std::ranges::any_of(record.changes, [](const Change& file) {
    return !file.removes() && file.after.role == Role::work;
  });
  const size_t stashes = stashes_only_in(change.before, change.after).size();
  if (stashes > 0 && !applied) add(stashes == 1 ? "a stash" : std::to_string(stashes) + " stashes");
}

}  // namespace

std::optional<Surprise> surprise_in(Store& store, const Record& record, os::Deadline deadline) {
  Surprise surprise{record.number, record.tool, record.text, !record.finished};
  for (const Change& change : record.changes) {
    if (!change.lost || (change.foreseen && change.before.saved() && change.writer.empty()))
      continue;
    surprise.lost.emplace_back(os::seen_from(record.project, change.path));
    if (!change.before.saved()) surprise.unsaved.push_back(surprise.lost.back());
  }
  for (const RepositoryChange& change : record.repositories) {
    if (!change.foreseen) add_git_losses(store, record, change, surprise, deadline);
  }
  for (const DatabaseChange& change : record.databases) {
    if (std::string losses = losses_in(change); !losses.empty())
      surprise.databases.push_back(std::move(losses));
  }
  if (surprise.lost.empty() && surprise.databases.empty()) return std::nullopt;
  return surprise;
}

}  // namespace undo
