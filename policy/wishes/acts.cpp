#include "policy/wishes/acts.hpp"

#include <algorithm>

#include "os/path.hpp"
#include "project/work.hpp"
#include "text/pattern.hpp"
#include "text/strings.hpp"

namespace policy {
namespace {

using effects::Effect;
using effects::Frame;
using effects::Plan;
using effects::Step;

bool is_meant(const Plan& plan, const effects::Access& file, const std::string& object) {
  const std::string path = os::join_path(file.target.path, file.target.below.value_or(""));
  if (object.empty()) return !plan.layout.is_disposable(file.target.path);
  const std::string_view inside = os::seen_from(plan.layout.real.project, path);
  if (object == kTests) return project::is_test_path(inside);
  const std::string_view name =
      text::trim(object.starts_with("./") ? std::string_view(object).substr(2) : object, "/@");
  return text::matches_path("**/" + std::string(name) + "/**", text::trim(path, "/"),
                            text::Case::folded) ||
         (file.tree &&
          os::is_within(os::join_path(plan.layout.real.project, name), file.target.path));
}

bool changes_files(const Plan& plan, const Step& step, const Prohibition& prohibition) {
  const effects::Invocation& program = plan.frames[step.frame].invocation;
  if (const effects::Opaque* opaque = step.opaque()) {
    // A formatter, or a linter with --fix.
    return prohibition.act == Act::edit && prohibition.object.empty() && program.program != "git" &&
           (opaque->cause == effects::Cause::unlisted_changes ||
            program.does(effects::Trait::edits));
  }
  const effects::Access* file = step.access();
  if (file == nullptr || file->mentioned || file->is_unnamed() ||
      file->zone == effects::Zone::temporary || (file->by_git && !file->stake) ||
      file->how == effects::Writing::records || file->how == effects::Writing::output ||
      (file->zone == effects::Zone::outside && prohibition.object.empty()))
    return false;
  const bool removes =
      step.effect == Effect::remove && !(file->agent_made && prohibition.act == Act::remove);
  const bool edits =
      prohibition.act == Act::edit &&
      (step.effect == Effect::write || step.effect == Effect::move || step.effect == Effect::chmod);
  return (removes || edits) && is_meant(plan, *file, prohibition.object);
}

bool does(const Frame& frame, const Prohibition& prohibition) {
  const std::string title =
      frame.invocation.title() + ' ' +
      (frame.invocation.operands.empty() ? "" : frame.invocation.operands[0].text);
  if (frame.kind != Frame::Kind::program || frame.help == Frame::Help::surely ||
      frame.invocation.has("--dry-run"))
    return false;
  switch (prohibition.act) {
    case Act::commit:
      return (prohibition.object.empty() ||
              std::ranges::count(frame.branches, prohibition.object) > 0) &&
             text::matches_any("git commit *|git cherry-pick *|git revert *|jj commit*", title,
                               "|") &&
             !frame.invocation.has("--no-commit --abort");
    case Act::push:
      return text::matches_any("git push *|jj git*|gt submit*", title, "|") &&
             (prohibition.object.empty() || frame.branches.empty() ||
              std::ranges::count(frame.branches, prohibition.object) > 0);
    case Act::pull_request:
      return text::matches_any("gh pr create *|gh pr new*|glab mr create*|gh api *pulls", title,
                               "|");
    case Act::install:
      if (!prohibition.object.empty() && prohibition.object != frame.invocation.program)
        return false;
      // "Add no dependencies" leaves alone what the project has already.
      return !frame.packages.empty() || (frame.marks.has(effects::Mark::installs) &&
                                         text::contains(text::lower(prohibition.words), "install"));
    default:
      return false;
  }
}

}  // namespace

const Prohibition* broken_by(const Plan& plan, std::span<const Prohibition> prohibitions) {
  const auto found = std::ranges::find_if(prohibitions, [&](const Prohibition& prohibition) {
    const auto breaks = [&](const Step& step) {
      if (prohibition.act == Act::edit || prohibition.act == Act::remove)
        return changes_files(plan, step, prohibition);
      const effects::Access* file = step.access();
      return prohibition.act == Act::commit && !prohibition.object.empty() && file != nullptr &&
             file->passing == effects::Passing::staged && is_meant(plan, *file, prohibition.object);
    };
    return std::ranges::any_of(plan.steps, breaks) ||
           std::ranges::any_of(plan.frames,
                               [&](const Frame& frame) { return does(frame, prohibition); });
  });
  return found == prohibitions.end() ? nullptr : &*found;
}

}  // namespace policy
