#include "undo/calls/changes.hpp"

#include <algorithm>
#include <array>
#include <map>

#include "os/path.hpp"
#include "text/pattern.hpp"
#include "text/strings.hpp"
#include "undo/capture/repository.hpp"
#include "undo/store/objects.hpp"

namespace undo {
namespace {

// Nothing is lost by that, but a review and going back to a prompt need to know of it.
bool has_other_branches(const Repository& before, const Repository& after) {
  if (before.branch != after.branch || before.refs == after.refs)
    return before.branch != after.branch;
  return std::ranges::any_of(refs_of(after), [&](const auto& ref) {
    return ref.first.starts_with("refs/heads/") && !text::contains(before.refs, ref.second);
  });
}

// Whether a path with no entry is known not to have been there. A list of a call's targets has
// every file that its patterns match.
bool is_known_missing(const Entries& entries, std::string_view path, bool named) {
  for (const std::string_view folder : os::and_above(path)) {
    const Entry* above = find_entry(entries, folder);
    if (above == nullptr) continue;
    return above->state.kind == Kind::folder ? above->state.held == Held::stored
                                             : above->state.kind != Kind::unknown;
  }
  return named;
}

std::vector<Change> differences(const Entries& before, const Entries& after, bool named) {
  std::vector<Change> changes;
  for_each_pair(before, after, [&](const Entry* old, const Entry* entry) {
    if (old != nullptr && entry != nullptr && is_same(old->state, entry->state)) return;
    Change change{std::string(old != nullptr ? old->path : entry->path)};
    if (old != nullptr) {
      change.before = old->state;
    } else if (!is_known_missing(before, change.path, named)) {
      return;
    }
    if (entry != nullptr) {
      change.after = entry->state;
    } else if (!is_known_missing(after, change.path, named)) {
      change.after = state_of(change.path);
      change.after.role = change.before.role;
    }
    if (change.before.kind != Kind::unknown && !is_same(change.before, change.after) &&
        change.before.role != Role::companion && change.after.role != Role::companion)
      changes.push_back(std::move(change));
  });
  return changes;
}

bool is_git_setting(std::string_view path, const Repository& repository) {
  const std::string_view name = os::seen_from(repository.common, path);
  return name == "config" || os::is_within(name, "hooks") || name == "info/exclude" ||
         name == "info/attributes";
}

// What lies in git's folder, but that no pack of its history holds.
bool is_kept_beside_history(std::string_view path, const Snapshot& before, const Snapshot& after) {
  std::string_view folder;
  for (const Snapshot* snapshot : {&before, &after}) {
    for (const Repository& repository : snapshot->repositories) {
      if (os::is_within(path, repository.common) && repository.common.size() > folder.size())
        folder = repository.common;
    }
  }
  return std::ranges::any_of(
      std::array{"lfs/objects", "annex/objects", "modules"},
      [&](const char* name) { return os::is_within(os::seen_from(folder, path), name); });
}

// Git's own files are put back only to revive a repository, since putting back a ref would move a
// branch. Settings, hooks and modes are the user's work, like any file. A repository that the call
// made is recorded whole, to tell later whether it has been used.
bool keep_git_change(Change& change, const Snapshot& before, const Snapshot& after,
                     const std::vector<RepositoryChange>& repositories) {
  for (const RepositoryChange& repository : repositories) {
    if (is_wrecked(repository) && change.before.exists() &&
        os::is_within(change.path,
                      change.after.exists() ? repository.before.folder : repository.before.common))
      return true;
  }
  const auto has_as_setting = [&](const Repository& repository) {
    return is_git_setting(change.path, repository);
  };
  const auto resumes_with_it = [&](const RepositoryChange& repository) {
    return repository.resumes && is_operation_state(repository.before, change.path);
  };
  if (has_same_content(change.before, change.after) ||
      std::ranges::any_of(before.repositories, has_as_setting) ||
      std::ranges::any_of(repositories, resumes_with_it) ||
      (change.removes() && is_kept_beside_history(change.path, before, after))) {
    change.before.role = change.after.role = Role::work;
    return true;
  }
  return std::ranges::any_of(after.repositories, [&](const Repository& made) {
    const Entry* old = find_entry(*before.entries, made.folder);
    const bool is_new =
        old != nullptr ? !old->state.exists() : find_entry(*after.entries, made.tree) != nullptr;
    return is_new && os::base_name(made.folder) == ".git" &&
           os::is_within(change.path, made.folder);
  });
}

bool is_foreseen(const Scope& scope, std::string_view path) {
  for (const std::string_view place : os::and_above(path)) {
    for (auto target = std::ranges::lower_bound(scope.targets, place, precedes, &Target::path);
         target != scope.targets.end() && target->path == place; ++target) {
      if (target->foreseen && (target->tree || place == path)) return true;
    }
  }
  return false;
}

class RecordBuilder {
 public:
  explicit RecordBuilder(const OpenCall& call) : scope_(call.scope), record_(call.record) {}

  // What was added first stays.
  void add(const Snapshot& before, const Snapshot& after, bool named) {
    std::vector<Change> changes = differences(*before.entries, *after.entries, named);
    for (const Repository& repository : before.repositories)
      add_repository(repository, repository_at(after.repositories, repository.tree), changes);
    for (Change& change : changes) {
      const Role role = (change.before.exists() ? change.before : change.after).role;
      if (role == Role::git && !keep_git_change(change, before, after, record_.repositories))
        continue;
      change.named = named;
      change.foreseen = is_foreseen(scope_, change.path);
      if (change.before.has_content() && change.before.held != Held::stored)
        add_lender(repository_of(before.repositories, change.path));
      if (change.after.held == Held::borrowed)
        add_lender(repository_of(before.repositories, change.path));
      changes_.try_emplace(change.path, change);
    }
  }

  Record finish() && {
    for (auto& [path, change] : changes_) record_.changes.push_back(std::move(change));
    return std::move(record_);
  }

 private:
  // A commit that only concludes a merge leaves nothing to put back.
  static bool resumes(const Repository& before, const Repository& after,
                      const std::vector<Change>& changes) {
    const auto is_state = [&](const Change& change) {
      return is_operation_state(before, change.path);
    };
    const auto is_work = [&](const Change& change) {
      return change.before.role != Role::git && change.after.role != Role::git &&
             os::is_within(change.path, before.tree);
    };
    return after.readable &&
           (before.picked != after.picked || std::ranges::any_of(changes, is_state)) &&
           (before.head == after.head || before.branch != after.branch ||
            std::ranges::any_of(changes, is_work));
  }

  void add_repository(const Repository& before, const Repository* after,
                      const std::vector<Change>& changes) {
    const auto is_added = [&](const auto& change) { return change.before.tree == before.tree; };
    if (!before.readable || after == nullptr || std::ranges::any_of(record_.repositories, is_added))
      return;
    const bool in_operation = resumes(before, *after, changes);
    if (!differs(before, *after) && !has_other_branches(before, *after) && !in_operation) return;
    const bool named = std::ranges::count(scope_.repositories, before.tree) > 0;
    const bool foreseen = is_foreseen(scope_, before.folder) || is_foreseen(scope_, before.tree) ||
                          (named && (after->readable || !scope_.opaque));
    record_.repositories.push_back({before, *after, foreseen, in_operation});
    add_lender(&before);
  }

  void add_lender(const Repository* lender) {
    if (lender == nullptr || repository_at(record_.lenders, lender->tree) != nullptr) return;
    record_.lenders.push_back({lender->tree, lender->folder, lender->common});
    record_.lenders.back().history = lender->history;
  }

  const Scope& scope_;
  Record record_;
  std::map<std::string, Change, WalkOrder> changes_;
};

}  // namespace

bool differs(const Repository& before, const Repository& after) {
  if (before.head != after.head || before.staged != after.staged ||
      before.readable != after.readable || (before.indexed && !after.indexed) ||
      !stashes_only_in(before, after).empty())
    return true;
  if (before.refs == after.refs) return false;
  const Refs refs = refs_of(after);
  return std::ranges::any_of(refs_of(before), [&](const auto& ref) {
    const auto found = refs.find(ref.first);
    return found == refs.end() ||
           (found->second != ref.second && !ref.first.starts_with("refs/remotes/"));
  });
}

bool only_adds_branches(const Record& record) {
  return record.changes.empty() && record.databases.empty() &&
         std::ranges::none_of(record.repositories, [](const RepositoryChange& git) {
           return git.resumes || differs(git.before, git.after);
         });
}

bool only_checks_out(const Record& record) {
  const auto moved = [](const RepositoryChange& git) { return git.before.head != git.after.head; };
  const std::string line = text::replace_all(record.text, "2>&1", "");
  return std::ranges::any_of(record.repositories, moved) && !text::contains(line, '>') &&
         std::ranges::all_of(text::split(line, "&;|\n"), [](std::string_view command) {
           return text::matches_any(
               "git checkout *|git switch *|git pull*|git fetch*|git status*|git log*|git "
               "branch*|gh pr checkout *|cd *|tail*|head*|echo *",
               text::trim(command), "|");
         });
}

bool is_edit_of_work(const Record& record, const Change& change) {
  const State& file = change.after.has_content() ? change.after : change.before;
  return file.has_content() && file.role == Role::work && !change.doubtful &&
         change.after.kind != Kind::unknown && !is_same(change.before, change.after) &&
         std::ranges::none_of(record.repositories, [&](const RepositoryChange& git) {
           return os::is_within(change.path, git.before.folder);
         });
}

bool is_operation_state(const Repository& repository, std::string_view path) {
  const std::string_view name =
      os::is_within(path, repository.folder) ? os::relative_to(path, repository.folder) : "";
  return text::one_of(name.substr(0, name.find('/')),
                      "MERGE_HEAD MERGE_MODE MERGE_MSG MERGE_AUTOSTASH CHERRY_PICK_HEAD "
                      "REVERT_HEAD REBASE_HEAD rebase-merge rebase-apply sequencer");
}

std::optional<State> state_in(const Snapshot& snapshot, std::string_view path) {
  if (const Entry* entry = find_entry(*snapshot.entries, path)) return entry->state;
  return is_known_missing(*snapshot.entries, path, false) ? std::optional(State()) : std::nullopt;
}

bool is_made_output(const Store& store, const Change& change) {
  const State& before = change.before;
  const State& after = change.after;
  if (change.named || change.removes() ||
      (after.role != Role::output && after.role != Role::perhaps_output))
    return false;
  // A file that was written over in a folder merely named like output may have been somebody's
  // work.
  return after.role == Role::output || !before.has_content() || has_only_grown(store, change);
}

bool has_only_grown(const Store& store, const Change& change) {
  if (change.after.inode != change.before.inode || change.after.size <= change.before.size)
    return false;
  const auto before = read_object(store, change.before.id);
  const auto after = before ? read_object(store, change.after.id) : std::nullopt;
  return !after || after->starts_with(*before);
}

bool is_wrecked(const RepositoryChange& change) {
  return !change.after.readable;
}

Record record_of(const OpenCall& call, const Snapshot& project_after, const Snapshot& named_after) {
  RecordBuilder builder(call);
  builder.add(call.named, named_after, true);
  if (call.scope.opaque) builder.add(call.project, project_after, false);
  return std::move(builder).finish();
}

}  // namespace undo
