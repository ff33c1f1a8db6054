#include "effects/programs/git_stashes.hpp"

#include <algorithm>

#include "effects/programs/git_files.hpp"
#include "effects/programs/git_loss.hpp"
#include "os/path.hpp"

namespace effects {

void note_stash(ProgramCall& call) {
  const Invocation& invocation = call.invocation;
  const std::string repository = repository_of(call);
  const auto changes =
      repository.empty() ? std::nullopt : call.facts().changes(repository, repository);
  if (!changes) return;
  const auto is_chosen = [&](const std::string& path) {
    return invocation.operands.empty() || invocation.subcommand.back() == "save" ||
           std::ranges::any_of(invocation.operands, [&](const Value& pathspec) {
             return !pathspec.known() ||
                    is_covered(call.files(), patterns_of(call, repository, pathspec), path);
           });
  };
  const auto is_saved = [&](const Change& change) {
    const bool tracked =
        change.kind <= Change::Kind::staged || change.kind == Change::Kind::deleted;
    return (tracked || (change.kind == Change::Kind::untracked && invocation.has("-u -a --all"))) &&
           !change.unwatched && is_chosen(change.path);
  };
  // An earlier commit in the line may have left nothing.
  const bool saves = call.drift().records != Records::refs &&
                     (std::ranges::any_of(*changes, is_saved) ||
                      std::ranges::any_of(call.files().all_written(), [&](const auto& written) {
                        return os::is_within(written.first, repository) && !written.second.fresh;
                      }));
  call.drift().stashed_work = saves;
  call.plan().frame().marks.add(Mark::stashes);
  if (!saves) call.plan().frame().marks.add(Mark::stashes_nothing);
}

void check_whose_stash(ProgramCall& call) {
  const std::string repository = repository_of(call);
  const std::optional<bool> in_line = call.drift().stashed_work;
  if (repository.empty() || in_line == true || !call.invocation.operands.empty() ||
      call.facts().stashes(repository).value_or(0) == 0)
    return;
  if (in_line == false || call.forecast.known.stashed_nothing()) {
    call.plan().remark(
        Sign::others_work,
        "the `git stash` before it had nothing to save, so this takes an older stash");
  } else if (call.facts().has_stash_from_elsewhere(repository)) {
    call.plan().remark(Sign::others_work, "the newest stash is another worktree's");
  }
}

}  // namespace effects
