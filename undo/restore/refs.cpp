#include "undo/restore/refs.hpp"

#include <algorithm>
#include <set>

#include "os/file.hpp"
#include "os/git.hpp"
#include "os/path.hpp"
#include "text/strings.hpp"

namespace undo {
namespace {

std::string moved_note(std::string_view name, std::string_view commit) {
  const std::string short_id(commit.substr(0, 12));
  return std::string(name) + " was at " + short_id +
         " before the call, and is left where it is. To name that commit: git branch NAME " +
         short_id;
}

void find_refs(const RepositoryChange& change, const Repository& now, RefReversal& reversal) {
  const Refs after = refs_of(change.after);
  const Refs current = refs_of(now);
  bool head_is_noted = false;
  for (const auto& [name, object] : refs_of(change.before)) {
    const auto left = after.find(name);
    if (left != after.end() && left->second == object) continue;
    const auto found = current.find(name);
    if (found == current.end()) {
      if (left == after.end()) reversal.refs.emplace(name, object);
    } else if (reversal.head && name.starts_with("refs/heads/") && left != after.end() &&
               left->second == found->second) {
      reversal.moved.emplace(name, object);
    } else if (found->second != object && !name.starts_with("refs/remotes/")) {
      reversal.notes.push_back(moved_note(os::seen_from("refs/heads", name), object));
      head_is_noted = head_is_noted || object == change.before.head;
    }
  }
  const std::string& head = change.before.head;
  if (!head.empty() && head != change.after.head && head != now.head && !now.head.empty() &&
      !head_is_noted && !reversal.head)
    reversal.notes.push_back(moved_note("HEAD", head));
}

void find_staged(const os::Git& git, const RepositoryChange& change, const Repository& now,
                 bool force, RefReversal& reversal) {
  const std::string& head = change.before.head;
  const bool same_head = head == now.head || now.head.empty();
  // What was staged and has been committed since is not lost.
  if (!same_head && (head.empty() || git.run({"merge-base", "--is-ancestor", head, now.head})))
    return;
  const StagedFiles before = staged_in(change.before);
  const StagedFiles after = staged_in(change.after);
  const StagedFiles current = staged_in(now);
  const auto staged_at = [](const StagedFiles& files, const std::string& path) {
    const auto found = files.find(path);
    return found == files.end() ? "" : found->second.staged;
  };
  const auto consider = [&](const std::string& path, const Staged& wanted) {
    if (staged_at(before, path) == staged_at(after, path) ||
        staged_at(before, path) == staged_at(current, path))
      return;
    if (force || staged_at(after, path) == staged_at(current, path)) {
      reversal.staged.emplace(path, wanted);
    } else {
      reversal.notes.push_back(path + " has been staged anew since the call, and stays so.");
    }
  };
  for (const auto& [path, file] : before) consider(path, file);
  for (const auto& [path, file] : after) {
    if (head == now.head && change.after.head == now.head && !before.contains(path))
      consider(path, {file.committed, file.committed});
  }
}

std::string index_entries(const std::string& path, std::string_view staged) {
  std::string entries;
  for (const std::string_view line : text::split(staged, "\n"))
    entries.append(line).append("\t").append(path) += '\0';
  return entries;
}

bool move_head(const os::Git& git, const Repository& wanted, const Refs& branches) {
  const auto set = [&](std::string_view name, std::string_view object) {
    return git
        .run({"update-ref", "--no-deref", "-m", "jev-autopilot undo", std::string(name),
              std::string(object)})
        .has_value();
  };
  bool done = std::ranges::all_of(
      branches, [&](const auto& branch) { return set(branch.first, branch.second); });
  for (const char* name : {"CHERRY_PICK_HEAD", "REVERT_HEAD", "REBASE_HEAD"}) {
    if (state_of(os::join_path(wanted.common, "reftable")).exists())
      git.run({"update-ref", "--no-deref", "-d", name});
  }
  for (const std::string_view line : text::split(wanted.picked, "\n"))
    done = set(text::split(line).at(1), text::split(line).at(0)) && done;
  return done && (wanted.branch == "HEAD"
                      ? set("HEAD", wanted.head)
                      : git.run({"symbolic-ref", "-m", "jev-autopilot undo", "HEAD", wanted.branch})
                            .has_value());
}

// The objects of Git LFS that a commit's files stand for.
std::set<std::string> large_files_in(const os::Git& git, std::string_view commit) {
  const std::string lines = git.run({"grep", "-hIE", "--no-textconv", "^oid sha256:[0-9a-f]{64}$",
                                     std::string(commit), "--"})
                                .value_or("");
  std::set<std::string> objects;
  for (const std::string_view line : text::split(lines, "\n"))
    objects.emplace(line.substr(line.find(':') + 1));
  return objects;
}

}  // namespace

bool has_same_head(const Repository& one, const Repository& other) {
  return one.head == other.head && one.branch == other.branch;
}

std::vector<std::string> unusable_branches(const Store& store, const Repository& repository,
                                           const Refs& refs) {
  const os::Git git = patient_git(store, repository);
  const std::string large_files = os::join_path(repository.common, "lfs/objects/");
  std::vector<std::string> unusable;
  for (const auto& [name, commit] : refs) {
    if (!name.starts_with("refs/heads/")) continue;
    const std::string title = "the branch " + std::string(os::seen_from("refs/heads", name));
    if (!git.run({"rev-list", "--objects", "--no-walk", "--quiet", "--missing=allow-promisor",
                  std::string(name), "--"})) {
      unusable.push_back(title + " lacks some of its objects");
    } else if (state_of(os::join_path(repository.common, "lfs")).exists()) {
      std::set<std::string> missing = large_files_in(git, commit);
      std::erase_if(missing, [&](const std::string& object) {
        return state_of((large_files + object.substr(0, 2) + '/' + object.substr(2, 2) + '/')
                            .append(object))
            .exists();
      });
      // A clone fetches only those that it checks out.
      for (const auto& [other, pushed] : missing.empty() ? Refs() : refs_of(repository)) {
        for (const std::string& object : other.starts_with("refs/remotes/") && !missing.empty()
                                             ? large_files_in(git, pushed)
                                             : std::set<std::string>())
          missing.erase(object);
      }
      if (!missing.empty())
        unusable.push_back(title + " lacks " + text::count_of(missing.size(), "file") +
                           " of Git LFS");
    }
  }
  return unusable;
}

os::Git patient_git(const Store& store, const Repository& repository) {
  return git_for(store, repository, os::Clock::now() + std::chrono::hours(1));
}

Repository repository_now(const Store& store, const Repository& earlier) {
  Repository now = earlier;
  read_repository(patient_git(store, now), now);
  return now;
}

RefReversal ref_reversal_of(const Store& store, const RepositoryChange& change, bool force) {
  const Repository now = repository_now(store, change.before);
  RefReversal reversal;
  if (!now.readable) return reversal;
  if (change.resumes && has_same_head(now, change.after) &&
      (!has_same_head(now, change.before) || now.picked != change.before.picked))
    reversal.head = change.before;
  find_refs(change, now, reversal);
  reversal.stashes = stashes_only_in(change.before, change.after);
  std::erase_if(reversal.stashes,
                [&](const Stash& stash) { return text::contains(now.stashes, stash.commit); });
  reversal.has_other_stashes = !now.stashes.empty();
  if (reversal.has_other_stashes && !reversal.stashes.empty())
    reversal.notes.emplace_back("A stash comes back on top of the others, as stash@{0}.");
  reversal.remakes_index = change.before.indexed && !now.indexed;
  const os::Git git = patient_git(store, now);
  // With its branch gone, the whole index counts as staged, and cannot be compared file by file.
  if ((reversal.head && now.head != change.before.head) ||
      (now.head.empty() && change.before.indexed && now.staged == change.after.staged &&
       reversal.refs.contains(text::trim(git.run({"symbolic-ref", "HEAD"}).value_or(""))))) {
    reversal.remakes_index = true;
    reversal.staged = staged_in(change.before);
  } else {
    find_staged(git, change, now, force, reversal);
  }
  return reversal;
}

std::string staged_after(const Repository& now, const RefReversal& reversal) {
  StagedFiles files = staged_in(now);
  for (const auto& [path, file] : reversal.staged) {
    Staged& entry = files.try_emplace(path, file).first->second;
    entry = {entry.committed, file.staged, file.intended};
  }
  std::string lines;
  for (const auto& [path, file] : files) {
    if (file.staged == file.committed) continue;
    const auto committed = text::split(file.committed);
    const auto staged = text::split(file.staged);
    for (const std::string_view word : {committed[0], staged[0], committed[1], staged[1]})
      lines.append(word).append(" ");
    lines.append({file.intended ? 'N' : 'M', '\0'}).append(path) += '\0';
    if (const size_t conflict = file.staged.find('\n'); conflict != std::string::npos)
      lines += index_entries(path, std::string_view(file.staged).substr(conflict));
  }
  return lines;
}

std::vector<std::string> restore_refs(const Store& store, const Repository& repository,
                                      const RefReversal& reversal) {
  const os::Git git = patient_git(store, repository);
  std::vector<std::string> refused;
  for (const auto& [name, object] : reversal.refs) {
    // The empty old value has git refuse if the ref has come to exist.
    if (!git.run({"update-ref", "--no-deref", "-m", "jev-autopilot undo", std::string(name),
                  std::string(object), ""}))
      refused.push_back(std::string(name) + " at " + std::string(object));
  }
  if (reversal.head && !move_head(git, *reversal.head, reversal.moved))
    refused.emplace_back("HEAD");
  // The list is the ref's log. If only that is gone, setting the ref to its own value logs nothing.
  if (!reversal.stashes.empty() && !reversal.has_other_stashes)
    git.run({"update-ref", "-d", "refs/stash", std::string(reversal.stashes.front().commit)});
  for (auto stash = reversal.stashes.rbegin(); stash != reversal.stashes.rend(); ++stash) {
    if (!git.run({"update-ref", "--create-reflog", "-m", std::string(stash->message), "refs/stash",
                  std::string(stash->commit)}))
      refused.push_back("the stash " + std::string(stash->commit));
  }
  if (reversal.remakes_index && !git.run({"read-tree", "HEAD"}) &&
      !git.run({"read-tree", "--empty"}))
    refused.emplace_back("the index");
  std::string entries;
  std::string intended;
  for (const auto& [path, file] : reversal.staged) {
    entries += index_entries(path, file.intended ? file.committed : file.staged);
    if (file.intended && state_of(os::join_path(repository.tree, path)).exists())
      intended += path + '\0';
  }
  // When git writes the index, it reads files that are as new as the index through their filters.
  if (!entries.empty() && !git.run_unfiltered({"update-index", "-z", "--index-info"}, entries))
    refused.emplace_back("what was staged");
  if (!intended.empty() && !git.run_unfiltered({"add", "--intent-to-add", "--force",
                                                "--pathspec-from-file=-", "--pathspec-file-nul"},
                                               intended))
    refused.emplace_back("what was to be added");
  return refused;
}

}  // namespace undo
