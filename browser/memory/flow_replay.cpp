#include "browser/memory/flow_replay.hpp"

#include <algorithm>
#include <span>

#include "browser/loop/irreversible.hpp"
#include "browser/loop/whereabouts.hpp"
#include "text/strings.hpp"

namespace browser {
namespace {

constexpr std::chrono::milliseconds kTargetPatience{1500};
constexpr std::chrono::milliseconds kPatiencePerWait{3000};

// A flow of the first release does not say where its steps were taken. It belongs on a login page
// only if it goes on to press something there.
bool belongs_on_login_page(const SavedFlow& flow, size_t index, const Actor& actor) {
  const auto rest = std::span(flow.steps).subspan(index);
  const auto press = std::ranges::find_if(rest, [](const InputStep& step) {
    return can_commit(step.operation) && !step.checked && step.operation != Operation::select;
  });
  if (press == rest.end()) return false;
  if (is_click(press->operation)) {
    return find_target(press->target, actor.job().task, actor.snapshot()) != nullptr;
  }
  return speaks_of_signing_in(flow.goal) || press + 1 != rest.end() ||
         path_fits(whereabouts_of({.url = flow.url}).path, whereabouts_of(actor.snapshot()).path);
}

bool is_on_its_page(const SavedFlow& flow, size_t index, const Actor& actor) {
  const InputStep& step = flow.steps[index];
  if (step.operation == Operation::go) return true;
  const Whereabouts here = whereabouts_of(actor.snapshot());
  if (step.page.path.empty()) return !here.is_login || belongs_on_login_page(flow, index, actor);
  return path_fits(step.page.path, here.path) && (step.page.is_login || !here.is_login) &&
         (here.gate.empty() || reads_as(step.page.gate, actor.job().task, here.gate));
}

// Whether the page that has come in place of the step's own asks for a login. In a language that we
// do not know, a lone password field at another address says so.
bool wants_login(const InputStep& step, const Snapshot& snapshot) {
  const Whereabouts here = whereabouts_of(snapshot);
  return here.is_login ? !step.page.is_login
                       : std::ranges::count(snapshot.elements, "password", &Element::role) == 1 &&
                             !path_fits(step.page.path, here.path);
}

bool signs_in(const InputStep& step) {
  return step.page.is_login || speaks_of_signing_in(step.target.label);
}

// `picked` keeps a target that the table has no row for.
const Element* target_for(const InputStep& step, Actor& actor, std::vector<Element>& picked) {
  const PageTask& task = actor.job().task;
  if (step.target.role != kTextRole) return find_target(step.target, task, actor.snapshot());
  const bool is_named = step.selector.empty() || text::contains(step.target.label, '{');
  picked = actor.pick({is_named ? with_values(step.target.label, task) : "", step.selector},
                      step.operation);
  const bool is_same = picked.size() == 1 && reads_as(step.target.label, task, picked[0].label);
  return is_same ? picked.data() : nullptr;
}

std::optional<Move> move_for(const InputStep& step, Actor& actor, std::vector<Element>& picked) {
  const PageTask& task = actor.job().task;
  Move move{.operation = step.operation,
            .value = task.value_named(step.value),
            .key = step.key,
            .option = step.option,
            .checked = step.checked,
            .irreversible = step.irreversible,
            .selector = step.selector};
  if (!step.target.role.empty()) {
    move.target = target_for(step, actor, picked);
    if (move.target == nullptr) return std::nullopt;
    if (move.value != nullptr && step.operation == Operation::click && move.target->is_toggle()) {
      move.checked = fill(*move.target, *move.value).checked;
    }
  }
  if (step.operation == Operation::drag) {
    move.destination = find_target(step.destination, task, actor.snapshot());
    if (move.destination == nullptr) return std::nullopt;
  }
  return move;
}

std::optional<Move> await_move(const SavedFlow& flow, size_t index, Actor& actor,
                               std::chrono::milliseconds patience, std::vector<Element>& picked) {
  const os::Deadline deadline = os::Clock::now() + patience;
  for (;;) {
    if (is_on_its_page(flow, index, actor)) {
      if (auto move = move_for(flow.steps[index], actor, picked)) return move;
    }
    const auto left = std::chrono::ceil<std::chrono::milliseconds>(deadline - os::Clock::now());
    if (!actor.await_difference(left, false)) return std::nullopt;
  }
}

bool holds_for(const SavedFlow& flow, const PageTask& task) {
  return std::ranges::all_of(flow.fixed, [&](const auto& entry) {
    const SuppliedValue* given = task.value_named(entry.first);
    return given != nullptr && text::lower(given->text) == text::lower(entry.second);
  });
}

}  // namespace

std::optional<Ending> replay_flow(const SavedFlow& flow, Actor& actor) {
  const Job& job = actor.job();
  Progress& progress = job.progress;
  const size_t last_state = job.task.require.empty() ? 0 : job.task.require.size() - 1;
  size_t& index = progress.flow_position;
  const auto report = [&](const std::string& line) {
    job.caller.report("step " + std::to_string(index + 1) + ": " + line);
  };
  const auto diverge = [&](const std::string& why) {
    progress.diverged = true;
    report(why + "; the loop takes over");
    return actor.check_guards();
  };
  progress.may_sign_in = std::ranges::any_of(flow.steps, signs_in);
  if (std::exchange(progress.flow_step_held, false) && progress.steps.back().performed()) {
    ++index;
    progress.replayed = progress.steps.size();
  }
  if (!holds_for(flow, job.task)) return diverge("the steps were learned for other values");
  for (auto patience = kTargetPatience; index < flow.steps.size(); ++index) {
    const InputStep& step = flow.steps[index];
    progress.reached = std::min(step.reached, last_state);
    if (step.operation == Operation::wait && index + 1 < flow.steps.size()) {
      patience += kPatiencePerWait;
      continue;
    }
    std::vector<Element> picked;
    const auto move =
        await_move(flow, index, actor, std::exchange(patience, kTargetPatience), picked);
    if (!move && !is_on_its_page(flow, index, actor)) {
      if (!wants_login(step, actor.snapshot())) return diverge("it was learned on another page");
      return Ending{
          .status = Status::needs_login,
          .info = "step " + std::to_string(index + 1) + " was not taken: the page wants a login",
          .person_can_help = true};
    }
    if (!move) return diverge("the page has no single " + describe(step.target));
    const size_t taken = progress.steps.size();
    auto ending = actor.act({&*move, 1});
    progress.replayed = progress.steps.size();
    progress.flow_step_held =
        ending && progress.replayed > taken && progress.steps.back().fell_short;
    if (ending) return ending;
    if (!progress.steps.back().performed()) return diverge(summary_of(progress.steps.back()));
    report(summary_of(progress.steps.back()));
  }
  progress.reached = last_state;  // The earlier states lie behind; the last is still to be seen.
  return std::nullopt;
}

}  // namespace browser
