#include "undo/restore/commits.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <span>

#include "os/git.hpp"
#include "os/path.hpp"
#include "text/strings.hpp"
#include "undo/calls/changes.hpp"
#include "undo/restore/refs.hpp"

namespace undo {
namespace {

// "^OBJECT" for each ref below `prefix`, as input for `git rev-list --stdin`.
std::string without_refs(const Repository& repository, std::string_view prefix) {
  std::string lines;
  for (const auto& [name, object] : refs_of(repository)) {
    if (name.starts_with(prefix)) lines.append("^").append(object) += '\n';
  }
  return lines;
}

std::set<std::string> commits_in(const os::Git& git, const std::string& range) {
  const std::string found =
      git.run({"rev-list", "--first-parent", "--ignore-missing", "--stdin"}, range).value_or("");
  const auto lines = text::split(found);
  return {lines.begin(), lines.end()};
}

std::string with_branches(const Repository& repository,
                          const std::map<std::string, std::string>& branches) {
  std::string refs = repository.refs;
  for (const auto& [name, object] : refs_of(repository)) {
    if (const auto found = branches.find(std::string(name)); found != branches.end())
      refs.replace(static_cast<size_t>(object.data() - repository.refs.data()), object.size(),
                   found->second);
  }
  return refs;
}

std::vector<Commit> commits_on(const std::string& branch, const std::string& tip,
                               const Store& store, const Record& record,
                               const RepositoryChange& change) {
  const Repository& before = change.before;
  const Repository& after = change.after;
  const os::Git git = patient_git(store, after);
  const std::string range = tip + '\n' + (before.head.empty() ? "" : '^' + before.head + '\n') +
                            without_refs(before, "refs/");
  const std::string lines =
      git.run({"log", "--first-parent", "--ignore-missing", "--format=%H %ct %s", "--stdin"}, range)
          .value_or("");
  // A call that commits and pushes leaves the refs just as one that pulls does.
  const std::string remote = without_refs(after, "refs/remotes/");
  const bool has_talked = remote != without_refs(before, "refs/remotes/");
  const std::set<std::string> local =
      has_talked ? commits_in(git, range + remote) : std::set<std::string>();
  const bool only_fetches =
      text::contains_any(record.text, "pull fetch") && !text::contains(record.text, "push");
  std::vector<Commit> commits;
  for (std::string_view line : text::split(lines, "\n")) {
    const std::string id(text::take_piece(line, " "));
    const bool is_old =
        std::atoll(std::string(text::take_piece(line, " ")).c_str()) < record.started / kSecond;
    if (!has_talked || local.contains(id) || !(is_old || only_fetches))
      commits.push_back({id, std::string(text::trim(line)), branch});
  }
  return commits;
}

std::string branch_title(const std::string& name) {
  return name == "HEAD" ? name : "the branch " + std::string(os::seen_from("refs/heads", name));
}

// One call's move of HEAD.
struct Move {
  Record* record;
  RepositoryChange* change;
  std::vector<Commit> made;
};

class Rewinder {
 public:
  Rewinder(const Store& store, std::vector<Move> moves, Rewind& result)
      : now_(repository_now(store, moves.front().change->before)),
        git_(patient_git(store, now_)),
        moves_(std::move(moves)),
        result_(result) {}

  std::optional<RepositoryChange> run() {
    std::vector<Move> chain;  // The moves that lead from the oldest to where HEAD is now.
    std::string at = now_.head;
    bool broken = false;
    for (Move& move : moves_) {
      const Repository& after = move.change->after;
      if (chain.empty() && after.head == at && after.branch != now_.branch) {
        broken = true;
        keep(move, "you have since left that branch");
      } else if (!broken && after.head == at) {
        at = move.change->before.head;
        chain.push_back(move);
      } else if (is_ancestor(after.head, at) &&
                 !is_ancestor(after.head, move.change->before.head)) {
        broken = true;
        keep(move, "commits that the agent did not make came after it");
      } else if (!move.made.empty() && after.branch != now_.branch &&
                 is_ancestor(after.head, after.branch)) {
        keep(move, "you have since left that branch");
      }
    }
    for (; !chain.empty(); chain.pop_back()) {
      const std::string obstacle = obstacle_to(chain);
      if (obstacle.empty()) break;
      keep(chain.back(), obstacle);
    }
    return chain.empty() ? std::nullopt : std::optional(collapsed(chain));
  }

 private:
  using Branches = std::map<std::string, std::string>;

  bool is_ancestor(const std::string& commit, const std::string& of) const {
    return git_.run({"merge-base", "--is-ancestor", commit, of}).has_value();
  }

  // Where each branch that the calls moved was at first. One that they made stays as it is.
  Branches branches_before(std::span<const Move> chain) const {
    Branches branches;
    Refs current = refs_of(now_);
    for (const Move& move : chain) {
      const Refs after = refs_of(move.change->after);
      for (const auto& [name, object] : refs_of(move.change->before)) {
        if (!name.starts_with("refs/heads/") || !after.contains(name) || after.at(name) == object ||
            current[name] != after.at(name))
          continue;
        current[name] = object;
        if (refs_of(chain.back().change->before).contains(name))
          branches[std::string(name)] = object;
      }
    }
    return branches;
  }

  std::string obstacle_to(std::span<const Move> chain) const {
    const Repository& target = chain.back().change->before;
    if (target.head.empty()) return "it is the repository's first";
    const Branches branches = branches_before(chain);
    Refs current = refs_of(now_);
    if (target.branch != "HEAD" && !branches.contains(target.branch) &&
        current[target.branch] != target.head)
      return "its branch has been moved or deleted since";
    for (const auto& [name, object] : branches) {
      const std::string range = std::string(current[name]) + "\n^" + object + '\n';
      std::set<std::string> dropped = commits_in(git_, range);
      const bool pushed = commits_in(git_, range + without_refs(now_, "refs/remotes/")) != dropped;
      const size_t own = std::ranges::count_if(dropped, [&](const std::string& id) {
        return std::ranges::any_of(chain, [&](const Move& move) {
          return std::ranges::count(move.made, id, &Commit::id) > 0;
        });
      });
      if (own < dropped.size()) return "the branch has gained commits that the agent did not make";
      if (pushed) return "it has been pushed";
    }
    return "";
  }

  void keep(const Move& move, const std::string& why) {
    const Repository& after = move.change->after;
    for (const Commit& commit : move.made)
      result_.left.push_back({branch_title(commit.branch),
                              "the commit " + commit.title() + " stays, since " + why +
                                  ". To reverse it, commit the restored files",
                              true});
    if (move.made.empty() && after.head != move.change->before.head) {
      // With HEAD where it is, going back on these files would look like reverting others' work.
      result_.left.push_back(
          {branch_title(after.branch),
           "call " + std::to_string(move.record->number) +
               " moved HEAD to other commits, which stay with their files, since " + why,
           true});
      std::erase_if(move.record->changes,
                    [&](const Change& file) { return os::is_within(file.path, after.tree); });
    }
    settle(*move.change, {});
  }

  // What is left of the change is a ref or a stash that it deleted.
  static void settle(RepositoryChange& change, const Branches& moved) {
    Branches earlier;
    for (const auto& [name, object] : refs_of(change.before)) {
      if (name == change.after.branch || moved.contains(std::string(name)))
        earlier.emplace(name, object);
    }
    change.after.refs = with_branches(change.after, earlier);
    change.after.head = change.before.head;
    change.after.staged = change.before.staged;
    change.resumes = false;
  }

  RepositoryChange collapsed(std::span<const Move> chain) {
    const Branches branches = branches_before(chain);
    RepositoryChange change{chain.back().change->before, now_, true, true};
    change.before.refs = with_branches(now_, branches);
    change.before.stashes = now_.stashes;
    RefReversal staged_since;
    const StagedFiles left = staged_in(chain.front().change->after);
    for (const auto& [path, file] : staged_in(now_)) {
      if (!left.contains(path) || left.at(path).staged != file.staged)
        staged_since.staged.emplace(path, file);
    }
    change.before.staged = staged_after(change.before, staged_since);
    const Refs first = refs_of(chain.back().change->before);
    const Refs current = refs_of(now_);
    for (const Move& move : chain) {
      for (const Commit& commit : move.made) {
        if (branches.contains(commit.branch) || !current.contains(commit.branch)) {
          result_.taken_back.push_back(commit);
        } else {
          result_.left.push_back(
              {branch_title(commit.branch), "it is new, and keeps the commit " + commit.title()});
        }
      }
    }
    for (const Move& move : chain) {
      // A branch that came and went within these calls is not brought back.
      std::string& refs = move.change->before.refs;
      std::string kept;
      for (const std::string_view line : text::split(refs, "\n")) {
        const std::string_view name = text::split(line).back();
        if (!name.starts_with("refs/heads/") || first.contains(name) || current.contains(name) ||
            !is_ancestor(std::string(line.substr(0, line.find(' '))), now_.head))
          kept.append(line) += '\n';
      }
      if (&move != &chain.back()) refs = std::move(kept);
      settle(*move.change, branches);
    }
    return change;
  }

  const Repository now_;
  const os::Git git_;
  std::vector<Move> moves_;
  Rewind& result_;
};

}  // namespace

std::vector<Commit> commits_made(const Store& store, const Record& record,
                                 const RepositoryChange& change) {
  const Repository& after = change.after;
  std::vector<Commit> commits;
  if (!after.head.empty() && after.head != change.before.head)
    commits = commits_on(after.branch, after.head, store, record, change);
  Refs earlier = refs_of(change.before);
  for (const auto& [name, tip] : change.before.readable ? refs_of(after) : Refs()) {
    if (!name.starts_with("refs/heads/") || name == after.branch || earlier[name] == tip) continue;
    for (Commit& commit : commits_on(std::string(name), std::string(tip), store, record, change)) {
      if (std::ranges::count(commits, commit.id, &Commit::id) == 0)
        commits.push_back(std::move(commit));
    }
  }
  return commits;
}

Rewind rewind_commits(const Store& store, std::vector<Record>& records) {
  std::map<std::string, std::vector<Move>> by_tree;
  for (Record& record : records) {
    for (RepositoryChange& change : record.repositories) {
      const bool is_there = change.before.readable && change.after.readable &&
                            state_of(change.before.folder).exists();
      if (is_there && !has_same_head(change.before, change.after))
        by_tree[change.before.tree].push_back(
            {&record, &change, commits_made(store, record, change)});
    }
  }
  Rewind result;
  std::vector<RepositoryChange> rewinds;
  for (auto& [tree, moves] : by_tree) {
    if (auto change = Rewinder(store, std::move(moves), result).run())
      rewinds.push_back(*std::move(change));
  }
  std::vector<RepositoryChange>& first = records.front().repositories;
  first.insert(first.begin(), rewinds.begin(), rewinds.end());
  return result;
}

}  // namespace undo
