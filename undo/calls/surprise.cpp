#include "undo/calls/surprise.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <set>

#include "os/file.hpp"
#include "os/git.hpp"
#include "os/path.hpp"
#include "text/digest.hpp"
#include "text/strings.hpp"
#include "undo/calls/changes.hpp"
#include "undo/capture/repository.hpp"
#include "undo/store/objects.hpp"

namespace undo {
namespace {

constexpr size_t kMostCommitsAsked = 8;
constexpr int64_t kLargestCompared = 16 * kMegabyte;

// Programs make and remove these as they run.
bool is_transient(std::string_view path) {
  return is_merge_state(os::base_name(path)) ||
         std::ranges::any_of(std::array{"-wal", "-shm", "-journal", ".pid", ".lck"},
                             [&](const char* ending) { return path.ends_with(ending); });
}

bool may_be_work(const Change& change) {
  const State& before = change.before;
  if (before.role != Role::work || before.held == Held::borrowed || is_transient(change.path))
    return false;
  if (before.kind == Kind::folder) return change.removes() && before.held > Held::rebuildable;
  return before.has_content() && before.size > 0 && change.after.kind != Kind::unknown &&
         !has_same_content(before, change.after);
}

bool differs_only_in_spacing(const Store& store, const Change& change) {
  auto before = read_object(store, change.before.id);
  auto after = content_of(change.path, change.after);
  if (!before || !after) return false;
  std::erase_if(*before, text::is_space);
  std::erase_if(*after, text::is_space);
  return before == after;
}

// Git may hold a file with other line ends, or as a pointer of Git LFS.
bool is_committed_as(const Store& store, const State& state, const std::optional<Id>& committed) {
  if (!committed || committed == state.id) return committed.has_value();
  const auto bytes = state.size <= kLargestCompared ? read_object(store, state.id) : std::nullopt;
  return bytes && (committed == id_of(text::replace_all(*bytes, "\r\n", "\n")) ||
                   committed == id_of("version https://git-lfs.github.com/spec/v1\noid sha256:" +
                                      text::digest(*bytes) + "\nsize " +
                                      std::to_string(bytes->size()) + '\n'));
}

// Where work may have been before the call, or may have gone during it.
std::vector<std::string> commits_to_ask(const Record& record, const Repository& after) {
  std::vector<std::string> commits;
  for (const RepositoryChange& change : record.repositories) {
    if (change.before.tree == after.tree && change.before.head != after.head)
      commits.push_back(change.before.head);
  }
  if (const auto stashes = stashes_of(after); !stashes.empty()) {
    commits.emplace_back(stashes.front().commit);
    commits.push_back(commits.back() + "^3");  // Its untracked files.
  }
  return commits;
}

// Leaves only the changes whose old content no commit of the repository holds.
void drop_committed(Store& store, const Record& record, const Repository& after,
                    std::vector<Change*>& changes, os::Deadline deadline) {
  const os::Git git = git_for(store, after, deadline);
  const auto path_of = [&](const Change* change) {
    return os::seen_from(after.tree, change->path);
  };
  const auto listing_of = [&](const std::string& commit) {
    std::vector<std::string> paths;
    paths.reserve(changes.size());
    for (const Change* change : changes) paths.emplace_back(path_of(change));
    return paths.empty() || commit.empty() ? Listing()
                                           : Listing::of_commit(store, git, commit, paths);
  };
  const auto drop_held_by = [&](const Listing& listing) {
    std::erase_if(changes, [&](const Change* change) {
      const auto committed = listing.id_at(path_of(change));
      return change->removes() && !git.is_late() ? is_committed_as(store, change->before, committed)
                                                 : committed == change->before.id;
    });
  };
  // An edit loses work only by going back to the committed version, and a formatter may do that.
  const Listing head = listing_of(after.head);
  drop_held_by(head);
  std::erase_if(changes, [&](const Change* change) {
    return !change->removes() && (head.id_at(path_of(change)) != change->after.id ||
                                  differs_only_in_spacing(store, *change));
  });
  for (const std::string& commit : commits_to_ask(record, after)) drop_held_by(listing_of(commit));
  if (changes.empty()) return;
  // The call may have committed on another branch and come back.
  const std::string newest = git.run({"for-each-ref", "--sort=-committerdate",
                                      "--count=" + std::to_string(kMostCommitsAsked),
                                      "--format=%(objectname)", "refs/heads"})
                                 .value_or("");
  for (const std::string_view commit : text::split(newest)) {
    if (commit != after.head) drop_held_by(listing_of(std::string(commit)));
  }
}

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

void mark_losses(Store& store, Record& record, const std::vector<Repository>& repositories_after,
                 os::Deadline deadline) {
  std::set<Id> contents;
  std::set<std::pair<uint64_t, Time>> inodes;
  for (const Change& change : record.changes) {
    if (change.after.hashed()) contents.insert(change.after.id);
    if (change.after.exists()) inodes.emplace(change.after.inode, change.after.modified);
  }
  std::map<const Repository*, std::vector<Change*>> by_repository;
  for (Change& change : record.changes) {
    const State& before = change.before;
    const bool moved = before.hashed() ? contents.contains(before.id)
                                       : inodes.contains({before.inode, before.modified});
    if ((!change.foreseen || !record.finished) && may_be_work(change) && !moved)
      by_repository[repository_of(repositories_after, change.path)].push_back(&change);
  }
  for (auto& [repository, changes] : by_repository) {
    if (repository != nullptr && repository->readable) {
      drop_committed(store, record, *repository, changes, deadline);
    } else {
      std::erase_if(changes, [](const Change* change) { return !change->removes(); });
    }
    for (Change* change : changes) change->lost = true;
  }
}

std::optional<Surprise> surprise_in(Store& store, const Record& record, os::Deadline deadline) {
  Surprise surprise{record.number, record.tool, record.text, !record.finished};
  for (const Change& change : record.changes) {
    if (!change.lost || change.foreseen) continue;
    surprise.lost.emplace_back(os::seen_from(record.project, change.path));
    if (!change.before.saved()) surprise.unsaved.push_back(surprise.lost.back());
  }
  for (const RepositoryChange& change : record.repositories) {
    if (!change.foreseen) add_git_losses(store, record, change, surprise, deadline);
  }
  if (surprise.lost.empty()) return std::nullopt;
  return surprise;
}

}  // namespace undo
