#include "undo/calls/losses.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <set>
#include <unordered_set>

#include "os/file.hpp"
#include "os/git.hpp"
#include "os/path.hpp"
#include "project/work.hpp"
#include "text/digest.hpp"
#include "text/strings.hpp"
#include "undo/calls/changes.hpp"
#include "undo/capture/coverage.hpp"
#include "undo/capture/repository.hpp"
#include "undo/store/format.hpp"
#include "undo/store/objects.hpp"
#include "undo/store/sqlite_file.hpp"

namespace undo {
namespace {

constexpr size_t kMostCommitsAsked = 8;
constexpr int64_t kEarlierCallsAsked = 50;
constexpr int64_t kLargestCompared = 16 * kMegabyte;

// Programs make and remove these as they run.
bool is_transient(const Record& record, std::string_view path) {
  return text::contains(path, "/.jj/") ||
         std::ranges::any_of(record.repositories,
                             [&](const RepositoryChange& change) {
                               return is_operation_state(change.before, path);
                             }) ||
         std::ranges::any_of(std::array{"-wal", "-shm", "-journal", ".pid", ".lck"},
                             [&](const char* ending) { return path.ends_with(ending); });
}

// No checkpoint holds what was there, and it is gone or may be.
bool destroys_gap(const Store& store, const Change& change) {
  if (!is_gap(change.before) || change.before.role == Role::git) return false;
  if (change.removes() || change.before.kind != Kind::file) return change.removes();
  const bool in_use = change.after.inode == change.before.inode &&
                      change.after.size == change.before.size && is_sqlite_file(change.path);
  return change.after.kind == Kind::file && !has_same_content(change.before, change.after) &&
         !has_only_grown(store, change) && !in_use;
}

bool replaces_work(const Change& change) {
  const State& before = change.before;
  return before.role == Role::work && before.held != Held::borrowed && before.has_content() &&
         before.size > 0 && change.after.kind != Kind::unknown &&
         !has_same_content(before, change.after);
}

std::unordered_set<std::string_view> words_in(std::string_view text) {
  const auto words = text::split(text, " \t\r\n\"'`,;:=()[]{}<>\\*#|.");
  return {words.begin(), words.end()};
}

// Whether other text has taken its place. A formatter or an edit leaves most words as they were,
// but in a file of settings or keys every value counts.
bool is_written_over(const Store& store, const Record& record, const Change& change) {
  // Beside a call that has no end, the user may have saved it.
  if (!record.finished) return false;
  if (change.before.kind != Kind::file ||
      std::max(change.before.size, change.after.size) > kLargestCompared)
    return false;
  const auto before = read_object(store, change.before.id);
  const auto after = content_of(change.path, change.after);
  if (!before || !after || text::contains(*before, '\0')) return false;
  const auto later = words_in(*after);
  size_t kept = 0;
  size_t gone = 0;
  for (const std::string_view word : words_in(*before))
    (later.contains(word) ? kept : gone) += word.size();
  return gone > (project::is_precious(os::base_name(change.path)) ? 0 : kept);
}

bool differs_only_in_spacing(const Store& store, const Change& change) {
  auto before = read_object(store, change.before.id);
  auto after = content_of(change.path, change.after);
  if (!before || !after) return false;
  std::erase_if(*before, text::is_space);
  std::erase_if(*after, text::is_space);
  return before == after;
}

// Git may hold a file with other line ends or as a pointer of Git LFS, and may name it by SHA-256.
bool is_committed_as(const Store& store, const State& state, std::string_view object) {
  if (object.empty() || object == hex_of(state.id)) return !object.empty();
  const auto bytes = read_object(store, state.id);
  const auto is_it = [&](const std::string& form) {
    return object == (id_from(object)
                          ? hex_of(id_of(form))
                          : text::digest("blob " + std::to_string(form.size()) + '\0' + form));
  };
  return bytes && (is_it(*bytes) || is_it(text::replace_all(*bytes, "\r\n", "\n")) ||
                   is_it("version https://git-lfs.github.com/spec/v1\noid sha256:" +
                         text::digest(*bytes) + "\nsize " + std::to_string(bytes->size()) + '\n'));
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

// Leaves the changes that lost something that no commit of the repository holds.
void keep_uncommitted(Store& store, const Record& record, const Repository& after,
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
      return is_committed_as(store, change->before, listing.object_at(path_of(change)));
    });
  };
  const Listing head = listing_of(after.head);
  drop_held_by(head);
  std::erase_if(changes, [&](const Change* change) {
    if (change->removes() || is_gap(change->before)) return false;
    // An edit also loses work by going back to the committed version, but a formatter may do that.
    return is_committed_as(store, change->after, head.object_at(path_of(change)))
               ? differs_only_in_spacing(store, *change)
               : !is_written_over(store, record, *change);
  });
  for (const std::string& commit : commits_to_ask(record, after)) {
    const Listing listing = listing_of(commit);
    drop_held_by(listing);
    // Git changes a file that is too large to compare only if that is safe.
    std::erase_if(changes, [&](const Change* change) {
      return !change->before.hashed() && !listing.object_at(path_of(change)).empty();
    });
  }
  if (changes.empty()) return;
  // The call may have committed on another branch and come back, as jj does under refs of its own.
  const std::string newest =
      git.run({"for-each-ref", "--sort=-committerdate",
               "--count=" + std::to_string(kMostCommitsAsked), "--format=%(objectname)"})
          .value_or("");
  for (const std::string_view commit : text::split(newest)) {
    if (commit != after.head) drop_held_by(listing_of(std::string(commit)));
  }
}

// A command that writes over its own earlier result, as a report or a snapshot test does.
void drop_own_results(Store& store, const Record& record, std::vector<Change*>& changes) {
  for (int64_t number = record.number - 1;
       number > std::max<int64_t>(0, record.number - kEarlierCallsAsked) && !changes.empty();
       --number) {
    const auto earlier = Files(store).read_record(number);
    if (!earlier || earlier->text != record.text) continue;
    std::erase_if(changes, [&](const Change* change) {
      const auto theirs =
          std::ranges::lower_bound(earlier->changes, change->path, precedes, &Change::path);
      return !change->removes() && change->before.saved() && theirs != earlier->changes.end() &&
             theirs->path == change->path && has_same_content(theirs->after, change->before) &&
             !has_only_grown(store, *theirs);
    });
  }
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
    const bool unexpected = !change.foreseen || !record.finished || !change.writer.empty();
    if (!moved && !is_transient(record, change.path) &&
        (destroys_gap(store, change) || (unexpected && replaces_work(change))))
      by_repository[repository_of(repositories_after, change.path)].push_back(&change);
  }
  for (auto& [repository, changes] : by_repository) {
    if (repository != nullptr && repository->readable) {
      keep_uncommitted(store, record, *repository, changes, deadline);
    } else {
      std::erase_if(changes, [&](const Change* change) {
        return !change->removes() && !is_gap(change->before) &&
               !is_written_over(store, record, *change);
      });
    }
    drop_own_results(store, record, changes);
    for (Change* change : changes) change->lost = true;
  }
}

}  // namespace undo
