#pragma once

#include <algorithm>
#include <map>
#include <string>
#include <vector>

#include "browser/page/outcome.hpp"
#include "browser/task.hpp"
#include "os/file.hpp"
#include "text/secrets.hpp"

namespace browser {

// How far a task has come. It outlives the browser, which a hand-off may restart.
struct Progress {
  std::vector<InputStep> steps;
  size_t actions = 0;  // Filling several fields at once is one action.
  size_t rounds = 0;
  size_t reached = 0;               // Required states count only in order.
  std::map<size_t, double> scores;  // The latest for each required state.
  std::optional<double> done_score;
  size_t replayed = 0;          // The first steps, when they came from a flow.
  size_t flow_position = 0;     // The next of that flow's own steps.
  bool diverged = false;        // That step did not match the page.
  bool flow_step_held = false;  // That step was taken, and its request held.
  bool may_sign_in = true;      // False in a flow whose passwords are for another form.
  os::Deadline start = os::Clock::now();
  std::string approval;                // Of one irreversible step, until that is taken.
  std::vector<std::string> downloads;  // The files that this call has saved.
  std::string notes;                   // From site memory, and untrusted.

  bool has_used(const SuppliedValue& value) const {
    return std::ranges::any_of(
        steps, [&](const InputStep& step) { return step.performed() && step.value == value.name; });
  }
};

// All that a question or a decision may look at.
struct Situation {
  const PageTask& task;
  const Progress& progress;
  const text::Secrets& secrets;
  const Snapshot& snapshot;
  const Snapshot* before;           // The page before the last action, if there was one.
  std::vector<std::string> errors;  // That the steps have caused, redacted.
};

// An operation with what it needs. The elements belong to the current snapshot.
struct Move {
  Operation operation = Operation::none;
  const Element* target = nullptr;
  const SuppliedValue* value = nullptr;
  const Element* destination = nullptr;
  std::string key;  // For a click, the modifiers that are held.
  std::string option;
  std::optional<bool> checked;  // For a checkbox: click only if it is not in this state.
  bool irreversible = false;    // By Jev, now or when the flow was learned.
  std::optional<double> probability;
  std::string selector;  // That found a target which the table has no row for.
};

InputStep step_of(const Move& move);

// Whether moving the view, the focus or the caret is all that the move needs to do.
bool only_moves_about(const Move& move);

// The move that puts `value` into a field of whatever kind.
Move fill(const Element& field, const SuppliedValue& value);

}  // namespace browser
