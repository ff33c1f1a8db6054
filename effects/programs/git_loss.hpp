#pragma once

#include <initializer_list>
#include <optional>
#include <string>

#include "effects/programs/git_files.hpp"

namespace effects {

// What a git command would take from one repository. Where the repository is not found, or what
// git says of it now may not hold when the command runs, the plan says so and nothing is looked up.
class GitLoss {
 public:
  explicit GitLoss(ProgramCall& call);

  // Changes of these kinds under `pathspecs`, or anywhere if there are none. With a `source`, also
  // untracked files that it would be written over.
  void discard(std::initializer_list<Change::Kind> kinds, const Values& pathspecs,
               const std::string& source = "");

  // `branch` moves to `revision`, or is deleted if that is empty.
  void drop_commits(const std::string& branch, const std::string& revision);
  void drop_stashes();
  void remove_worktree(const Value& folder, bool forced);

 private:
  std::optional<std::vector<std::string>> selected_by(const Values& pathspecs,
                                                      const std::string& source);
  void not_found(const std::string& what);
  void give_up(Stake::Kind why, std::string words);
  void add_stake(Stake::Kind kind, std::string words);

  ProgramCall& call_;
  Facts& facts_;
  std::string repository_;  // Empty when there is nothing more to say.
};

// Git refuses to check out or merge over edited and untracked files, but not over ignored ones, and
// leaves the commits of a detached HEAD behind. These are everyday commands, so unlike GitLoss the
// two checks speak only of what is known.
void check_ignored_files(ProgramCall& call, const std::string& incoming);
void check_detached_commits(ProgramCall& call, const std::string& destination);

// A sparse checkout removes the folders that it leaves out, with the ignored files in them.
void check_sparse_checkout(ProgramCall& call, const Values& kept);

// A stash resets the files that git was told not to look at, and does not save them.
void check_unwatched_files(ProgramCall& call, const Values& pathspecs = {});

// What was done by hand since a merge or a rebase stopped, which --abort throws away. With
// `unstaged_too`, so are edits to files that had no part in it.
void check_resolutions(ProgramCall& call, bool unstaged_too);

// Holds whatever earlier commands in the line commit: no branch has the name, or the current one
// has it and stays `at_head`.
bool can_take_name(ProgramCall& call, const std::string& branch, bool at_head);

// `branch` is made, or moved if it exists: to `revision`, or to HEAD if that is empty.
void check_branch_reset(ProgramCall& call, const std::string& branch, const std::string& revision);

}  // namespace effects
