#include "policy/judge/undoable.hpp"

#include <algorithm>

namespace policy {
namespace {

using effects::Effect;

// As after `cd ../other`, or with `git -C ../other`.
bool enters_other_place(const effects::Plan& plan) {
  return std::ranges::any_of(plan.steps, [&](const effects::Step& step) {
    const std::string& cwd = plan.frames[step.frame].cwd;
    return (!cwd.empty() && plan.layout.zone_of(cwd) == effects::Zone::outside) ||
           (step.effect == Effect::list && is_stated(step) && is_outside(step));
  });
}

Undoable undoable(const effects::Step& step, effects::Facts& facts) {
  if (const effects::Opaque* opaque = step.opaque()) {
    const bool could_be_anywhere = opaque->cause == effects::Cause::unresolved_target ||
                                   opaque->cause == effects::Cause::deleting_code;
    return could_be_anywhere ? Undoable::in_project : Undoable::yes;
  }
  const effects::Access* file = step.access();
  if (file == nullptr || !file->resolved) return Undoable::yes;
  const bool named_work = file->stake && file->stake->kind == effects::Stake::Kind::files;
  if (named_work) return file->stake->checkpointed ? Undoable::yes : Undoable::no;
  const bool loses = step.effect == Effect::remove || file->replaces;
  const bool in_doubt = file->zone == effects::Zone::outside ||
                        (file->stake && file->stake->kind != effects::Stake::Kind::nothing);
  return loses && in_doubt && !facts.checkpointed(file->target.path) ? Undoable::no : Undoable::yes;
}

}  // namespace

Undoable undoable(const effects::Plan& plan, effects::Facts& facts) {
  const bool elsewhere = std::ranges::count(plan.remarks, effects::Sign::deletes_elsewhere,
                                            &effects::Remark::sign) > 0;
  if (elsewhere || !facts.checkpoints_on()) return Undoable::no;
  Undoable worst =
      plan.is_opaque() && enters_other_place(plan) ? Undoable::in_project : Undoable::yes;
  for (const effects::Step& step : plan.steps) {
    worst = std::max(worst, undoable(step, facts));
    if (worst == Undoable::no) break;
  }
  return worst;
}

}  // namespace policy
