#include "effects/programs/git_loss.hpp"

#include <algorithm>
#include <set>

#include "effects/files/stakes.hpp"
#include "os/path.hpp"
#include "text/pattern.hpp"
#include "text/strings.hpp"

namespace effects {
namespace {

// A session may be started below the top of its repository. One of dotfiles at home is no project.
bool is_elsewhere(const Layout& layout, const std::string& repository) {
  const bool holds_project = os::is_within(layout.real.project, repository) &&
                             !os::is_within(layout.real.home, repository);
  return layout.zone_of(repository) == Zone::outside && !holds_project;
}

// The parts of `change` that checking out `incoming` replaces. A file also takes the place of a
// folder, and a folder that of a file.
std::vector<Change> overwritten(FileView& files, const Change& change,
                                const std::set<std::string>& incoming) {
  if (change.kind >= Change::Kind::checkout || incoming.empty()) return {};
  for (std::string path = change.path; path.size() > 1; path = os::parent_of(path)) {
    if (incoming.contains(path)) return {change};
  }
  std::vector<Change> parts;
  for (auto file = incoming.lower_bound(change.path + '/');
       file != incoming.end() && os::is_within(*file, change.path); ++file) {
    if (!files.is_directory(change.path)) return {change};
    if (files.exists(*file)) parts.push_back({change.kind, *file});
  }
  return parts;
}

}  // namespace

void check_ignored_files(ProgramCall& call, const std::string& incoming) {
  const std::string repository = repository_of(call);
  if (repository.empty() || call.plan().remote() || !Value{incoming}.known()) return;
  Facts& facts = call.facts();
  auto files = facts.files_in(repository, incoming);
  if (!files) files = facts.files_in(repository, "origin/" + incoming);
  if (!files) return;
  const std::set<std::string> written(files->begin(), files->end());
  std::vector<Change> lost;
  for (const Change& change :
       facts.changes(repository, repository).value_or(std::vector<Change>())) {
    if (change.kind == Change::Kind::ignored)
      std::ranges::move(overwritten(call.files(), change, written), std::back_inserter(lost));
  }
  if (!lost.empty())
    call.will().git_records(repository, stake_among(call.forecast, "overwrite", std::move(lost)));
}

void check_sparse_checkout(ProgramCall& call, const Values& kept) {
  const std::string repository = repository_of(call);
  if (repository.empty()) return;
  auto lost = call.facts().changes(repository, repository);
  if (!lost)
    return call.will().git_records(
        repository, unanswered(call.forecast, repository, "git did not say what is ignored"));
  std::erase_if(*lost, [&](const Change& change) {
    return change.kind != Change::Kind::ignored || os::parent_of(change.path) == repository ||
           std::ranges::any_of(kept, [&](const Value& folder) {
             return os::is_within(change.path, call.real_path(folder));
           });
  });
  call.will().git_records(repository, stake_among(call.forecast, "delete", std::move(*lost)));
}

void check_unwatched_files(ProgramCall& call, const Values& pathspecs) {
  const std::string repository = repository_of(call);
  if (repository.empty()) return;
  auto lost = call.facts().changes(repository, repository).value_or(std::vector<Change>());
  std::erase_if(lost, [&](const Change& change) {
    const auto selects = [&](const Value& pathspec) {
      return is_covered(call.files(), patterns_of(call, repository, pathspec), change.path);
    };
    return !change.unwatched || (!pathspecs.empty() && std::ranges::none_of(pathspecs, selects));
  });
  if (!lost.empty())
    call.will().git_records(repository, stake_among(call.forecast, "discard", std::move(lost)));
}

void check_detached_commits(ProgramCall& call, const std::string& destination) {
  const std::string repository = repository_of(call);
  if (repository.empty() || call.plan().remote() || call.drift().branch_changed ||
      call.drift().head_named || !Value{destination}.known())
    return;
  Facts& facts = call.facts();
  const auto branches = facts.branches(repository);
  if (!branches || !branches->current.empty()) return;
  if (const size_t count = facts.commits_left(repository, "HEAD", destination).value_or(0))
    call.will().git_records(
        repository, Stake{Stake::Kind::commits,
                          "would leave " + text::count_of(count, "commit") + " on no branch"});
}

// AUTO_MERGE is the tree that git left in the files when it stopped, conflict marks included.
void check_resolutions(ProgramCall& call, bool unstaged_too) {
  const std::string repository = repository_of(call);
  // The others work through a series, and may have committed earlier resolutions.
  if (repository.empty() || call.drift().level != Disturbance::none ||
      call.invocation.subcommand[0] != "merge")
    call.plan().opaque(Cause::open_ended, shown(call.invocation.title() + " --abort"));
  if (repository.empty()) return;
  Facts& facts = call.facts();
  auto lost = facts.changes(repository, repository);
  if (!lost)
    return call.will().git_records(
        repository, Stake{Stake::Kind::unanswered, "git did not say what was resolved"});
  for (const Change& change : *lost) {
    const auto unsure = call.plan().perhaps();
    if (call.invocation.subcommand[0] != "merge" && change.kind <= Change::Kind::staged)
      call.will().by_git(Effect::write, {change.path, change.path});
  }
  const auto by_hand = facts.changed_since(repository, "AUTO_MERGE");
  const std::set<std::string> touched =
      by_hand ? std::set(by_hand->begin(), by_hand->end()) : std::set<std::string>();
  std::erase_if(*lost, [&](const Change& change) {
    const bool reset = change.kind == Change::Kind::staged ||
                       (unstaged_too && change.kind == Change::Kind::edited);
    return !reset || (by_hand && !touched.contains(change.path));
  });
  call.will().git_records(repository, stake_among(call.forecast, "discard", std::move(*lost)));
}

bool can_take_name(ProgramCall& call, const std::string& branch, bool at_head) {
  const std::string cwd = call.real_path({"."});
  const auto moves = [](const auto& written) { return written.second.holds_work; };
  if (is_redirected(call) || !call.invocation.unlisted.empty() || !Value{branch}.known() ||
      !call.files().is_directory(cwd) || call.drift().level > Disturbance::metadata ||
      call.drift().names_changed || call.drift().branch_changed ||
      std::ranges::any_of(call.files().all_written(), moves))
    return false;
  const auto repository = call.files().repository_of(cwd);
  if (is_elsewhere(call.layout(), repository.value_or(cwd))) return false;
  if (!repository) return true;
  const bool taken = call.facts().files_in(*repository, "refs/heads/" + branch).has_value();
  // Asked last, so that a git which has stopped answering is not taken to have said no.
  const auto branches = call.facts().branches(*repository);
  return branches && (!taken || (at_head && branches->current == branch));
}

void check_branch_reset(ProgramCall& call, const std::string& branch, const std::string& revision) {
  if (!can_take_name(call, branch, revision.empty()))
    GitLoss(call).drop_commits(branch, revision.empty() ? "HEAD" : revision);
}

GitLoss::GitLoss(ProgramCall& call) : call_(call), facts_(call.facts()) {
  const Invocation& invocation = call.invocation;
  const std::string title = shown(invocation.title());
  const std::string repository = repository_of(call);
  if (repository.empty()) {
    not_found("the repository");
  } else if (!invocation.unlisted.empty() ||
             std::ranges::count(invocation.leading, "-c", &Option::name) > 0) {
    give_up(Stake::Kind::unresolved, title + " has options or arguments whose effect is not known");
  } else if (call.drift().level != Disturbance::none) {
    give_up(Stake::Kind::outdated,
            "an earlier command in the line changes what " + title + " would take");
  } else {
    repository_ = repository;
    if (is_elsewhere(call.layout(), repository))
      add_stake(Stake::Kind::elsewhere, title + " in " + call.layout().display(repository));
  }
}

void GitLoss::add_stake(Stake::Kind kind, std::string words) {
  call_.will().git_records(repository_of(call_), Stake{kind, std::move(words)});
}

void GitLoss::give_up(Stake::Kind why, std::string words) {
  add_stake(why, std::move(words));
  repository_.clear();
}

void GitLoss::not_found(const std::string& what) {
  give_up(Stake::Kind::unanswered,
          unanswered(call_.forecast, repository_,
                     shown(call_.invocation.title() + ": " + what + " was not found"))
              .words);
}

std::optional<std::vector<std::string>> GitLoss::selected_by(const Values& pathspecs,
                                                             const std::string& source) {
  std::vector<std::string> patterns;
  for (const Value& pathspec : pathspecs) {
    const std::vector<std::string> paths = patterns_of(call_, repository_, pathspec);
    const auto is_here = [&](const std::string& path) {
      return text::has_wildcard(path) || call_.files().exists(path);
    };
    if (std::ranges::none_of(paths, is_here)) {
      // A file that is not here can be brought from a commit.
      const auto committed = facts_.files_in(repository_, source.empty() ? "HEAD" : source)
                                 .value_or(std::vector<std::string>());
      if (std::ranges::none_of(committed, [&](const std::string& file) {
            return os::is_within(file, paths.back());
          })) {
        not_found(pathspec.text);
        return std::nullopt;
      }
    }
    patterns.insert(patterns.end(), paths.begin(), paths.end());
  }
  if (patterns.empty()) patterns = {repository_};
  return patterns;
}

void GitLoss::discard(std::initializer_list<Change::Kind> kinds, const Values& pathspecs,
                      const std::string& source) {
  if (repository_.empty()) return;
  const auto patterns = selected_by(pathspecs, source);
  if (!patterns) return;
  const auto changes = facts_.changes(repository_, repository_);
  if (!changes) return not_found("the state of the work tree");
  const auto written = source.empty()          ? std::vector<std::string>()
                       : Value{source}.known() ? facts_.files_in(repository_, source)
                                               : std::nullopt;
  if (!written) return not_found(source);
  const std::set<std::string> incoming(written->begin(), written->end());
  call_.spend(changes->size() * patterns->size() / 64);
  std::vector<Change> lost;
  for (const Change& change : *changes) {
    // Whatever undoes edits also brings back deleted files.
    const Change::Kind kind =
        change.kind == Change::Kind::deleted ? Change::Kind::edited : change.kind;
    for (Change& part : std::ranges::count(kinds, kind) > 0
                            ? std::vector{change}
                            : overwritten(call_.files(), change, incoming)) {
      if (is_covered(call_.files(), *patterns, part.path)) lost.push_back(std::move(part));
    }
  }
  call_.will().git_records(repository_, stake_among(call_.forecast, "discard", lost));
}

void GitLoss::drop_commits(const std::string& branch, const std::string& revision) {
  if (repository_.empty()) return;
  if (revision.empty() && call_.drift().remotes_pruned)
    return add_stake(Stake::Kind::outdated,
                     "pruning may remove the other copy of " + shown(branch));
  const auto count = Value{branch + revision}.known()
                         ? facts_.commits_left(repository_, branch, revision)
                         : std::nullopt;
  if (!count) return not_found(revision.empty() ? branch : revision);
  if (*count == 0)
    return add_stake(Stake::Kind::nothing,
                     "every commit of " + shown(branch) + " is pushed or kept elsewhere");
  add_stake(Stake::Kind::commits,
            "would drop " + text::count_of(*count, "unpushed commit") + " from " + shown(branch));
}

void GitLoss::drop_stashes() {
  if (repository_.empty()) return;
  const auto count = facts_.stashes(repository_);
  if (!count) return not_found("the list of stashes");
  if (*count == 0) return add_stake(Stake::Kind::nothing, "there are no stashes");
  const bool all = call_.invocation.subcommand.back() == "clear";
  add_stake(Stake::Kind::stashes, "would drop " + std::string(all || *count == 1 ? "" : "1 of ") +
                                      std::to_string(*count) +
                                      (*count == 1 ? " stash" : " stashes"));
}

// Unforced, git refuses to remove anything but ignored files.
void GitLoss::remove_worktree(const Value& folder, bool forced) {
  const std::string path = call_.real_path(folder);
  const bool found = !path.empty() && call_.files().exists(path + "/.git");
  // Git also finds a work tree by the end of its path.
  found ? call_.will().by_git(Effect::remove, {path, path})
        : call_.plan().opaque(Cause::unlisted_changes, shown(call_.invocation.title()));
  if (repository_.empty()) return;
  if (!found) return not_found(folder.text);
  if (call_.layout().zone_of(path) == Zone::outside)
    call_.plan().remark(Sign::writes_other_checkout, call_.layout().display(path));
  repository_ = path;
  using enum Change::Kind;
  forced ? discard({edited, staged, untracked, ignored, checkout}, {}) : discard({ignored}, {});
  if (repository_.empty()) return;
  const auto branches = facts_.branches(repository_);
  if (!branches) return not_found("the work tree's branch");
  if (branches->current.empty()) drop_commits("HEAD", "");
}

}  // namespace effects
