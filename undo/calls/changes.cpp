#include "undo/calls/changes.hpp"

#include <algorithm>
#include <map>

#include "os/path.hpp"
#include "text/strings.hpp"
#include "undo/capture/repository.hpp"

namespace undo {
namespace {

// Whether a path with no entry is known not to have been there.
bool is_known_missing(const Entries& entries, std::string_view path) {
  for (const std::string_view folder : os::and_above(path)) {
    const Entry* above = find_entry(entries, folder);
    if (above == nullptr) continue;
    return above->state.kind == Kind::folder ? above->state.held == Held::stored
                                             : above->state.kind != Kind::unknown;
  }
  return true;
}

std::vector<Change> differences(const Entries& before, const Entries& after) {
  std::vector<Change> changes;
  for_each_pair(before, after, [&](const Entry* old, const Entry* entry) {
    if (old != nullptr && entry != nullptr && is_same(old->state, entry->state)) return;
    Change change{std::string(old != nullptr ? old->path : entry->path)};
    if (old != nullptr) {
      change.before = old->state;
    } else if (!is_known_missing(before, change.path)) {
      return;
    }
    if (entry != nullptr) {
      change.after = entry->state;
    } else if (!is_known_missing(after, change.path)) {
      change.after = state_of(change.path);
      change.after.role = change.before.role;
    }
    if (change.before.kind != Kind::unknown && !is_same(change.before, change.after))
      changes.push_back(std::move(change));
  });
  return changes;
}

// A fetch or a new branch takes nothing away, and is no change.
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

bool is_git_setting(std::string_view path, const Repository& repository) {
  const std::string_view name = os::seen_from(repository.common, path);
  return name == "config" || os::is_within(name, "hooks") || name == "info/exclude" ||
         name == "info/attributes";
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
    const Repository* later = repository_at(after.repositories, repository.tree);
    return is_git_setting(change.path, repository) ||
           (later != nullptr && later->head == repository.head &&
            is_merge_state(os::seen_from(repository.folder, change.path)));
  };
  if (has_same_content(change.before, change.after) ||
      std::ranges::any_of(before.repositories, has_as_setting)) {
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
    for (const Repository& repository : before.repositories)
      add_repository(repository, repository_at(after.repositories, repository.tree));
    for (Change& change : differences(*before.entries, *after.entries)) {
      const Role role = (change.before.exists() ? change.before : change.after).role;
      if (role == Role::git && !keep_git_change(change, before, after, record_.repositories))
        continue;
      change.named = named;
      change.foreseen = is_foreseen(scope_, change.path);
      if (change.before.has_content() && change.before.held != Held::stored)
        add_lender(repository_of(before.repositories, change.path));
      changes_.try_emplace(change.path, change);
    }
  }

  Record finish() && {
    for (auto& [path, change] : changes_) record_.changes.push_back(std::move(change));
    // A build or a test that only made its output is not the call that anyone means to undo. But a
    // file that it wrote over in a folder merely named like output may have been somebody's work.
    const auto is_made_output = [](const Change& change) {
      return !change.named && !change.removes() &&
             (change.after.role == Role::output ||
              (change.after.role == Role::perhaps_output && !change.before.has_content()));
    };
    if (std::ranges::all_of(record_.changes, is_made_output)) record_.changes.clear();
    return std::move(record_);
  }

 private:
  void add_repository(const Repository& before, const Repository* after) {
    const auto is_added = [&](const auto& change) { return change.before.tree == before.tree; };
    if (!before.readable || after == nullptr || !differs(before, *after) ||
        std::ranges::any_of(record_.repositories, is_added))
      return;
    const bool named = std::ranges::count(scope_.repositories, before.tree) > 0;
    const bool foreseen = is_foreseen(scope_, before.folder) || is_foreseen(scope_, before.tree) ||
                          (named && (after->readable || !scope_.opaque));
    record_.repositories.push_back({before, *after, foreseen});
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

bool is_merge_state(std::string_view name) {
  return text::one_of(name, "MERGE_HEAD MERGE_MODE MERGE_MSG CHERRY_PICK_HEAD REVERT_HEAD");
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

void leave_to(const Record& other, Record& record) {
  for (Change& change : record.changes) {
    const auto theirs =
        std::ranges::lower_bound(other.changes, change.path, precedes, &Change::path);
    if (theirs == other.changes.end() || theirs->path != change.path) continue;
    if (change.named && !other.by_undo) continue;
    const bool same_start = is_same(theirs->before, change.before);
    if (is_same(theirs->after, change.after))
      change.after = same_start ? change.before : theirs->before;
  }
  std::erase_if(record.changes,
                [](const Change& change) { return is_same(change.before, change.after); });
  std::erase_if(record.repositories, [&](const RepositoryChange& change) {
    return !change.foreseen && std::ranges::any_of(other.repositories, [&](const auto& theirs) {
      return theirs.before.tree == change.before.tree && !differs(change.before, theirs.before) &&
             !differs(theirs.after, change.after);
    });
  });
}

void leave_to(const OpenCall& other, Record& record) {
  std::erase_if(record.changes, [&](const Change& change) {
    const Entry* theirs = find_entry(*other.named.entries, change.path);
    return !change.named && !change.removes() && theirs != nullptr &&
           is_same(theirs->state, change.before);
  });
}

}  // namespace undo
