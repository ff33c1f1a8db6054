#pragma once

#include <optional>
#include <variant>
#include <vector>

#include "browser/loop/progress.hpp"
#include "jev/answer.hpp"

// From one reply to what happens next, with no I/O. The thresholds start from those published for
// jev-browser and ego-jev; we have not calibrated them against Jev.
namespace browser {

inline constexpr double kIrreversible = 0.5;
inline constexpr double kLeastChoice = 0.3;

// Records the scores, and moves past each required state that holds, in order.
void note_scores(const jev::Reply& reply, const PageTask& task, Progress& progress);

// The ending that the page itself calls for: done, an error or a wall.
std::optional<Ending> judge_page(const jev::Reply& reply, const Situation& situation);

// The operation as this element understands it, if it does.
std::optional<Operation> adapted(Operation operation, const Element& element);

// Nothing to do on the page as it is; what is missing may yet appear.
struct Impasse {
  Ending ending;
};

// Several moves only when they fill fields. A key or the far end of a drag is still to be chosen.
using Proposal = std::variant<std::vector<Move>, Impasse, Ending>;

Proposal plan_round(const jev::Reply& reply, const Situation& situation);

}  // namespace browser
