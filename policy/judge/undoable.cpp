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

Undoable undoable(const effects::Step& step, const project::Protection& protection) {
  if (const effects::Opaque* opaque = step.opaque()) {
    const bool could_be_anywhere = opaque->cause == effects::Cause::unresolved_target ||
                                   opaque->cause == effects::Cause::deleting_code;
    return could_be_anywhere ? Undoable::in_project : Undoable::yes;
  }
  const effects::Access* file = step.access();
  if (file == nullptr || !file->resolved) return Undoable::yes;
  const bool loses =
      step.effect == Effect::remove || file->replaces || file->rewrites || file->stake;
  return loses && protection.gap_at(file->target.path) != nullptr ? Undoable::no : Undoable::yes;
}

}  // namespace

Undoable undoable(const effects::Plan& plan, const project::Protection& protection) {
  const bool elsewhere = std::ranges::count(plan.remarks, effects::Sign::deletes_elsewhere,
                                            &effects::Remark::sign) > 0;
  if (elsewhere || protection.has(project::Lack::off)) return Undoable::no;
  Undoable worst =
      plan.is_opaque() && enters_other_place(plan) ? Undoable::in_project : Undoable::yes;
  for (const effects::Step& step : plan.steps) {
    worst = std::max(worst, undoable(step, protection));
    if (worst == Undoable::no) break;
  }
  return worst;
}

}  // namespace policy
