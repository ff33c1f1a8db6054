#include "undo/restore/reversal.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "os/file.hpp"
#include "os/path.hpp"
#include "undo/calls/changes.hpp"
#include "undo/capture/coverage.hpp"
#include "undo/capture/walk.hpp"
#include "undo/restore/files.hpp"
#include "undo/restore/merge.hpp"
#include "undo/restore/refs.hpp"
#include "undo/store/objects.hpp"
#include "undo/store/sqlite_file.hpp"

namespace undo {
namespace {

constexpr uint16_t kOwnerAccess = 0700;

class Planner {
 public:
  Planner(Store& store, std::span<const Record> records, const Choice& choice)
      : store_(store), records_(records), choice_(choice) {
    for (const Record& record : records) {
      for (const Change& change : record.changes) changes_[change.path].push_back(&change);
      std::ranges::copy(record.lenders, std::back_inserter(reversal_.lenders));
      for (const RepositoryChange& change : record.repositories) add_repository(change);
    }
  }

  Reversal run() && {
    for (const auto& [path, changes] : changes_) {
      if (is_chosen(path, changes.back()->before)) consider(path, changes);
    }
    find_moves();
    add_new_repositories();
    std::erase_if(reversal_.steps, [&](const Step& step) { return !is_possible(step); });
    keep_used_folders();
    std::ranges::stable_sort(reversal_.left, precedes, &LeftAlone::path);
    return std::move(reversal_);
  }

 private:
  void add_repository(const RepositoryChange& change) {
    const auto holds_it = [&](const auto& path) {
      return os::is_within(change.before.folder, path);
    };
    if (!choice_.only.empty() && std::ranges::none_of(choice_.only, holds_it)) return;
    reversal_.repositories.push_back(change);
    if (change.resumes) follow_head(reversal_.repositories.back());
    if (!is_wrecked(change)) return;
    const Repository now = repository_now(store_, change.before);
    const bool kept_its_refs = !change.after.refs.empty();
    if (!now.readable ||
        (kept_its_refs && !has_sound_objects(patient_git(store_, now), change.before))) {
      wrecks_.push_back(now.common);
    } else if (!now.head.empty()) {
      clones_.emplace_back(now.tree, Listing::of_index(store_, patient_git(store_, now)));
    }
  }

  // Calls are met newest first, so HEAD is followed back through each.
  void follow_head(RepositoryChange& change) {
    const auto [head, is_new] = heads_.try_emplace(change.before.tree);
    if (is_new) head->second = repository_now(store_, change.before);
    change.resumes =
        has_same_head(head->second, change.after) || has_same_head(head->second, change.before);
    if (change.resumes) {
      head->second = change.before;
    } else {
      unresumed_.push_back(change.before);
      reversal_.left.push_back(
          {change.before.folder,
           "HEAD has moved since the call, so the merge, rebase or cherry-pick is not as it was",
           true});
    }
  }

  // A folder above a chosen file comes back with it.
  bool is_chosen(const std::string& path, const State& wanted) {
    return choice_.only.empty() || std::ranges::any_of(choice_.only, [&](const std::string& only) {
             return os::is_within(path, only) ||
                    (os::is_within(only, path) && wanted.kind == Kind::folder &&
                     observe(path).kind != Kind::folder);
           });
  }

  // Never through a link that stands where a folder was.
  State observe(const std::string& path) {
    const std::string folder(os::parent_of(path));
    const auto [found, is_new] = is_real_folder_.try_emplace(folder);
    if (is_new) found->second = os::real_path(folder) == folder;
    State state = found->second ? state_of(path) : State();
    if (state.kind == Kind::unknown) reversal_.has_hidden = true;
    if (!state.has_content()) return state;
    state.held = Held::too_large;
    if (state.size > store_.settings().limits.max_file_bytes) return state;
    const auto bytes = content_even_if_closed(path, state);
    state.held = bytes ? Held::not_yet : Held::unreadable;
    if (bytes) state.id = id_of(*bytes);
    return state;
  }

  // Whether nobody has touched the path since the change, or has only begun to undo it.
  bool is_as_left(const Change& change, const State& state) const {
    const State& before = change.before;
    if (change.after.kind == Kind::unknown)
      return !state.exists() || has_same_content(before, state) ||
             state.changed <= change.after.changed;
    if (is_same(state, change.after)) return true;
    if (!state.exists())
      return before.exists() &&
             (before.kind == Kind::folder) != (change.after.kind == Kind::folder);
    if (state.kind == Kind::folder)
      return before.kind == Kind::folder && state.mode == (before.mode | kOwnerAccess);
    // The user has cloned the repository again, and the work belongs on top of that.
    return !change.after.exists() && std::ranges::any_of(clones_, [&](const auto& clone) {
      return clone.second.id_at(os::seen_from(clone.first, change.path)) == state.id;
    });
  }

  std::optional<State> without_change(const std::string& path, const Change& change,
                                      const State& state) {
    if (!choice_.merge || change.doubtful || state.kind != Kind::file || !state.hashed())
      return std::nullopt;
    if (!has_object(store_, state.id)) {
      if (const auto bytes = content_of(path, state); bytes && id_of(*bytes) == state.id)
        write_object(store_, state.id, *bytes);
    }
    return with_edit(store_, state, change.after, change.before, reversal_.lenders,
                     OnConflict::fail);
  }

  void consider(const std::string& path, const std::vector<const Change*>& changes) {
    const auto holds_it = [&](const std::string& wreck) { return os::is_within(path, wreck); };
    const State& oldest = changes.back()->before;
    if (oldest.role == Role::git && std::ranges::none_of(wrecks_, holds_it)) return;
    if (std::ranges::any_of(unresumed_, [&](const Repository& repository) {
          return is_operation_state(repository, path);
        }))
      return;
    // What is in a new repository goes all together or not at all.
    if (changes.front()->after.role == Role::git && !oldest.exists() &&
        os::base_name(path) != ".git")
      return;
    const State now = observe(path);
    if (now.kind == Kind::unknown) return;

    State wanted = now;
    if (is_restored_by_table(records_, path)) {
      if (now.mode == changes.front()->after.mode) wanted.mode = oldest.mode;
      if (wanted.mode != now.mode) reversal_.steps.push_back({path, now, wanted});
      return;
    }
    const char* obstacle = nullptr;
    for (const Change* change : changes) {
      if (is_same(wanted, change->before)) {
        obstacle = nullptr;
      } else if (choice_.force || (is_as_left(*change, wanted) && !change->doubtful)) {
        wanted = change->before;
        obstacle = nullptr;
      } else if (const auto merged = without_change(path, *change, wanted)) {
        wanted = *merged;
        obstacle = nullptr;
      } else {
        obstacle = !is_as_left(*change, wanted)
                       ? "changed since the call"
                       : "the call was never seen to end, so this change may be yours";
      }
    }
    if (obstacle != nullptr && !is_same(now, wanted))
      obstacle = "it was edited between the calls, so it goes back only to that edit";
    if (obstacle != nullptr && (now.kind != Kind::folder || oldest.kind != Kind::folder))
      reversal_.left.push_back({path, obstacle, false, true});
    if (!is_same(now, wanted)) {
      Step& step = reversal_.steps.emplace_back(Step{path, now, wanted});
      // A folder that was not listed when the call ended is not known to be as the call left it.
      if (now.kind == Kind::folder) step.now.held = changes.front()->after.held;
      step.now.role = changes.front()->after.role;
    } else if (now.exists() && !changes.front()->after.exists()) {
      seen_twice_.insert(now.inode);
    }
  }

  void find_moves() {
    std::map<uint64_t, Step*> by_inode;
    for (Step& step : reversal_.steps) {
      if (step.now.exists()) by_inode.emplace(step.now.inode, &step);
    }
    std::vector<std::string> moved_folders;
    const auto is_carried = [&](const Step& step) {
      return std::ranges::any_of(moved_folders, [&](const std::string& folder) {
        return step.path != folder && os::is_within(step.path, folder);
      });
    };
    for (Step& step : reversal_.steps) {
      const bool is_git_folder = step.wanted.role == Role::git && step.wanted.kind == Kind::folder;
      if (step.now.exists() || (step.wanted.saved() && !is_git_folder) || is_carried(step))
        continue;
      const auto found = by_inode.find(step.wanted.inode);
      if (found == by_inode.end() || !is_same_inode(found->second->now, step.wanted)) continue;
      step.moved_to = found->second->path;
      found->second->now = {};
      if (step.wanted.kind == Kind::folder)
        moved_folders.insert(moved_folders.end(), {step.path, step.moved_to});
    }
    std::erase_if(reversal_.steps, [&](const Step& step) {
      return is_carried(step) || is_same(step.now, step.wanted);
    });
  }

  // Adds the steps that remove `path`, in a git folder that a call made. False if it has been used
  // since, or cannot be saved.
  bool empty_git_folder(const std::string& path, bool is_listed, std::vector<Step>& steps,
                        Allowance& left) {
    const auto names = os::list_directory(path, SIZE_MAX);
    return names && std::ranges::all_of(*names, [&](const std::string& name) {
             const std::string inner = os::join_path(path, name);
             const State now = observe(inner);
             const auto found = changes_.find(inner);
             const State* after = found == changes_.end() ? nullptr : &found->second.front()->after;
             left = {left.entries - 1, left.bytes - now.size};
             const bool is_unused =
                 choice_.force || !is_listed || (after != nullptr && is_same(now, *after));
             if (!is_unused || left.is_spent() || now.held > Held::unwanted) return false;
             steps.push_back({inner, now});
             return now.kind != Kind::folder ||
                    empty_git_folder(inner, after != nullptr && after->held == Held::stored, steps,
                                     left);
           });
  }

  void add_new_repositories() {
    std::vector<Step>& steps = reversal_.steps;
    std::vector<Step> added;
    std::vector<std::string> kept;
    for (const Step& step : steps) {
      if (step.now.role != Role::git || step.now.kind != Kind::folder || step.wanted.exists())
        continue;
      std::vector<Step> inner;
      Allowance left = kNamedOutputAllowance;
      if (empty_git_folder(step.path, true, inner, left)) {
        std::ranges::move(inner, std::back_inserter(added));
        continue;
      }
      // Without its files a checkout would be of no use.
      const auto tree = changes_.find(os::parent_of(step.path));
      const bool is_new_tree = tree != changes_.end() && !tree->second.back()->before.exists();
      kept.push_back(is_new_tree ? tree->first : step.path);
      reversal_.left.push_back(
          {kept.back(), "a new repository that is large, or has been used since"});
    }
    std::erase_if(steps, [&](const Step& step) {
      return std::ranges::any_of(kept,
                                 [&](const auto& path) { return os::is_within(step.path, path); });
    });
    std::ranges::move(added, std::back_inserter(steps));
    std::ranges::sort(steps, precedes, &Step::path);
  }

  // A new folder goes only with everything in it.
  void keep_used_folders() {
    std::set<std::string> going;
    for (const Step& step : reversal_.steps) going.insert({step.path, step.moved_to});
    const auto stays = [&](const Step& step) {
      const auto names = os::list_directory(step.path, SIZE_MAX);
      return names && std::ranges::any_of(*names, [&](const std::string& name) {
               return !going.contains(os::join_path(step.path, name));
             });
    };
    for (auto step = reversal_.steps.rbegin(); step != reversal_.steps.rend(); ++step) {
      if (step->now.kind != Kind::folder || step->wanted.exists() || !stays(*step)) continue;
      going.erase(step->path);
      reversal_.left.push_back({step->path, "the folder holds files that undo keeps"});
    }
    std::erase_if(reversal_.steps, [&](const Step& step) { return !going.contains(step.path); });
  }

  bool refuse(const Step& step, const std::string& reason, bool is_loss) {
    const bool is_said = !reversal_.left.empty() && reversal_.left.back().reason == reason &&
                         os::is_within(step.path, reversal_.left.back().path);
    if (!is_said) reversal_.left.push_back({step.path, reason, is_loss});
    return false;
  }

  bool is_possible(const Step& step) {
    const auto& [path, now, wanted, moved_to] = step;
    if (!moved_to.empty() || has_same_content(now, wanted)) return true;
    const auto cause = [&](Held held) { return cause_of(held, store_.settings().limits); };
    if (wanted.role == Role::git && !is_gap(wanted))
      return wanted.saved() || wanted.kind == Kind::folder;
    if (wanted.has_content() && wanted.held == Held::stored && reversal_.lenders.empty() &&
        !has_object(store_, wanted.id, 0))
      return refuse(step, "its saved copy was dropped to make room, or was damaged", true);
    // Where letter case is ignored, a file renamed from a to A is at both paths.
    if (!wanted.exists() && seen_twice_.contains(now.inode)) return false;
    // A folder that cannot be looked into goes only if it proves empty.
    if (!wanted.exists() && now.kind == Kind::folder && now.held == Held::unreadable) return true;
    if (now.held == Held::rebuildable && !wanted.exists())
      return refuse(step, "it is output of a build or a test", false);
    if (now.held > Held::unwanted)
      return refuse(step,
                    "what is there now cannot be saved: " + cause(now.held) +
                        (wanted.exists() ? "; move it away, then undo with --force" : ""),
                    wanted.exists());
    const bool may_be_had = wanted.kind == Kind::folder
                                ? wanted.held <= Held::unwanted
                                : !wanted.has_content() || wanted.saved() ||
                                      (wanted.hashed() && has_object(store_, wanted.id));
    return may_be_had ||
           refuse(step, "was not saved: " + cause(wanted.held), wanted.held != Held::rebuildable);
  }

  Store& store_;
  std::span<const Record> records_;
  const Choice& choice_;
  Reversal reversal_;
  std::map<std::string, std::vector<const Change*>, WalkOrder> changes_;  // Newest first.
  std::vector<std::string> wrecks_;  // Git folders that git still cannot read.
  std::vector<std::pair<std::string, Listing>> clones_;
  std::map<std::string, Repository> heads_;  // By work tree, as the newer calls' undoing leaves it.
  std::vector<Repository> unresumed_;
  std::map<std::string, bool> is_real_folder_;
  std::set<uint64_t> seen_twice_;
};

}  // namespace

bool is_restored_by_table(std::span<const Record> records, const std::string& path) {
  const auto has_tables = [&](const Record& record) {
    return std::ranges::count(record.databases, path, &DatabaseChange::file) > 0;
  };
  const auto has_only_file = [&](const Record& record) {
    return !has_tables(record) &&
           std::ranges::binary_search(record.changes, path, precedes, &Change::path);
  };
  return std::ranges::any_of(records, has_tables) && std::ranges::none_of(records, has_only_file) &&
         is_sqlite_file(path);
}

Reversal reversal_of(Store& store, std::span<const Record> records, const Choice& choice) {
  return Planner(store, records, choice).run();
}

}  // namespace undo
