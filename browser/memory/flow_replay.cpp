#include "browser/memory/flow_replay.hpp"

#include "text/strings.hpp"

namespace browser {
namespace {

constexpr std::chrono::milliseconds kTargetPatience{1500};
constexpr std::chrono::milliseconds kPatiencePerWait{3000};

std::optional<Move> move_for(const InputStep& step, const PageTask& task,
                             const Snapshot& snapshot) {
  Move move{.operation = step.operation,
            .value = task.value_named(step.value),
            .key = step.key,
            .option = step.option,
            .checked = step.checked,
            .irreversible = step.irreversible};
  if (!step.target.role.empty()) {
    move.target = find_target(step.target, task, snapshot);
    if (move.target == nullptr) return std::nullopt;
    if (move.value != nullptr && step.operation == Operation::click && move.target->is_toggle()) {
      move.checked = fill(*move.target, *move.value).checked;
    }
  }
  if (step.operation == Operation::drag) {
    move.destination = find_target(step.destination, task, snapshot);
    if (move.destination == nullptr) return std::nullopt;
  }
  return move;
}

std::optional<Move> await_move(const InputStep& step, Actor& actor,
                               std::chrono::milliseconds patience) {
  const os::Deadline deadline = os::Clock::now() + patience;
  for (;;) {
    if (auto move = move_for(step, actor.job().task, actor.snapshot())) return move;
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
    return actor.check_origins();
  };
  if (!holds_for(flow, job.task)) return diverge("the steps were learned for other values");
  for (auto patience = kTargetPatience; index < flow.steps.size(); ++index) {
    const InputStep& step = flow.steps[index];
    progress.reached = std::min(step.reached, last_state);
    if (step.operation == Operation::wait && index + 1 < flow.steps.size()) {
      patience += kPatiencePerWait;
      continue;
    }
    const auto move = await_move(step, actor, std::exchange(patience, kTargetPatience));
    if (!move) return diverge("the page has no single " + describe(step.target));
    auto ending = actor.act({&*move, 1});
    progress.replayed = progress.steps.size();
    if (ending) return ending;
    if (!progress.steps.back().performed()) return diverge(summary_of(progress.steps.back()));
    report(summary_of(progress.steps.back()));
  }
  progress.reached = last_state;  // The earlier states lie behind; the last is still to be seen.
  return std::nullopt;
}

}  // namespace browser
