#include "browser/loop/decision.hpp"

#include <map>

#include "browser/loop/irreversible.hpp"
#include "browser/loop/questions.hpp"
#include "text/strings.hpp"
#include "text/url.hpp"

namespace browser {
namespace {

constexpr double kStateHolds = 0.5;
constexpr double kSeemsDone = 0.5;
constexpr double kPlainlyDone = 0.85;
constexpr double kStrictlyDone = 0.65;
constexpr double kProbablyDone = 0.35;
constexpr double kLoginWall = 0.7;
constexpr double kBlocked = 0.85;
constexpr double kErrorShown = 0.7;
constexpr double kFieldTakesValue = 0.5;
constexpr double kClearLead = 0.05;
constexpr size_t kCandidatesListed = 5;

const jev::Answer& answer_to(const jev::Reply& reply, std::string_view id) {
  static const jev::Answer unasked;
  const auto found = reply.answers.find(id);
  return found == reply.answers.end() ? unasked : found->second;
}

const Element* element_named(const std::string& option, const Snapshot& snapshot) {
  return text::all_digits(option) ? &snapshot.elements.at(std::stoul(option) - 1) : nullptr;
}

// A wall is no obstacle while a secret is still to be typed, or has been typed and not yet sent.
bool can_sign_in(const jev::Reply& reply, const Situation& situation) {
  if (!situation.progress.may_sign_in) return false;
  const auto& steps = situation.progress.steps;
  const auto is_fill = [](const InputStep& step) { return !step.value.empty() || step.checked; };
  const bool filling = !steps.empty() && is_fill(steps.back());
  return std::ranges::any_of(situation.task.values, [&](const SuppliedValue& value) {
    const jev::Answer& field = answer_to(reply, field_id(value));
    const Element* element = element_named(field.choice, situation.snapshot);
    if (element != nullptr && element->role == "password") return true;
    return value.secret && (filling || !situation.progress.has_used(value));
  });
}

struct Candidate {
  const Element* element;
  double probability;
};

// Best first. Links to one address share their probability, since either would do.
std::vector<Candidate> candidates_for(Operation operation, const jev::Reply& reply,
                                      const Snapshot& snapshot) {
  std::vector<Candidate> ranked;
  for (const auto& [name, probability] : answer_to(reply, "target").probabilities) {
    const Element* element = element_named(name, snapshot);
    if (element != nullptr && probability > 0 && adapted(operation, *element)) {
      ranked.push_back({element, probability});
    }
  }
  const auto by_rank = [](const Candidate& one) {
    return std::pair(-one.probability, one.element);
  };
  std::ranges::sort(ranked, {}, by_rank);
  std::vector<Candidate> merged;
  for (const Candidate& next : ranked) {
    const std::string& href = next.element->href;
    const bool leads_somewhere = href.starts_with("http") && !href.ends_with('#') &&
                                 href != snapshot.url && !href.ends_with("…");
    const auto same = std::ranges::find_if(merged, [&](const Candidate& earlier) {
      return leads_somewhere && earlier.element->href == href;
    });
    if (same == merged.end()) {
      merged.push_back(next);
    } else {
      same->probability += next.probability;
    }
  }
  std::ranges::sort(merged, {}, by_rank);
  return merged;
}

bool stands_out(const std::vector<Candidate>& candidates) {
  return !candidates.empty() && candidates[0].probability >= kLeastChoice &&
         (candidates.size() == 1 ||
          candidates[0].probability - candidates[1].probability > kClearLead);
}

Ending ambiguity(std::vector<Candidate> candidates) {
  Ending ending{Status::ambiguous, "no one element stands out: say in the goal which is meant"};
  candidates.resize(std::min(candidates.size(), kCandidatesListed));
  Json& listed = ending.details["candidates"] = Json::array();
  for (const auto& [element, probability] : candidates) {
    listed.push_back({{"element", identify(*element)}, {"probability", probability}});
  }
  return ending;
}

// One value per field, by page order. `preferred` wins a field that several values claim.
std::map<const Element*, Move> assignments(const jev::Reply& reply, const Situation& situation,
                                           const SuppliedValue* preferred) {
  std::map<const Element*, Move> moves;
  for (const SuppliedValue& value : situation.task.values) {
    const jev::Answer& answer = answer_to(reply, field_id(value));
    const Element* field = element_named(answer.choice, situation.snapshot);
    if (field == nullptr || answer.value < kFieldTakesValue) continue;
    Move move = fill(*field, value);
    move.probability = answer.value;
    const auto [held, added] = moves.emplace(field, move);
    const Move& rival = held->second;
    if (&value == preferred || (rival.value != preferred && move.probability > rival.probability)) {
      held->second = move;
    }
  }
  return moves;
}

const SuppliedValue* chosen_value(const jev::Reply& reply, const PageTask& task) {
  const jev::Answer& answer = answer_to(reply, "value");
  return answer.value >= kLeastChoice ? task.value_named(answer.choice) : nullptr;
}

Ending lacks_value(const Element& field) {
  return {Status::delegate, "no supplied value suits " + identify(field) + ": call again with one"};
}

// Jev's own move, if it has one, with every other value that has a field.
Proposal plan_filling(std::optional<Move> own, const jev::Reply& reply,
                      const Situation& situation) {
  const SuppliedValue* value = chosen_value(reply, situation.task);
  auto moves = assignments(reply, situation, value);
  // A field that already holds one of our values is overwritten only when Jev aims at it.
  std::erase_if(moves, [&](const auto& entry) {
    return !(own && own->target == entry.first) &&
           std::ranges::any_of(situation.task.values, [&](const SuppliedValue& other) {
             return situation.progress.has_used(other) && !other.text.empty() &&
                    other.text == entry.first->value;
           });
  });
  if (own && !moves.contains(own->target)) {
    const bool has_own_field =
        std::ranges::any_of(moves, [&](const auto& entry) { return entry.second.value == value; });
    own->value = has_own_field ? nullptr : value;
    if (own->value != nullptr || own->operation == Operation::select) {
      moves.emplace(own->target, *own);
    }
  }
  if (own && moves.contains(own->target)) moves.at(own->target).irreversible = own->irreversible;
  if (moves.empty()) return lacks_value(*own.value().target);
  std::vector<Move> ordered;
  ordered.reserve(moves.size());
  for (auto& [field, move] : moves) ordered.push_back(std::move(move));
  return ordered;
}

Proposal plan_without_target(Operation operation, const jev::Reply& reply,
                             const Situation& situation) {
  if (operation == Operation::delegate) {
    return Ending{Status::delegate, "the next step needs the caller: text or reasoning"};
  }
  if (operation == Operation::none) {
    const bool met = situation.progress.reached == situation.task.require.size();
    if (met && answer_to(reply, "done").value >= kSeemsDone &&
        answer_to(reply, "done_strict").value >= kProbablyDone) {
      return Ending{Status::likely_done, "nothing is left to do, but the page does not confirm it"};
    }
    return Impasse{{Status::stuck, "the goal is not reached, and Jev sees nothing to do"}};
  }
  Move move{.operation = operation, .probability = answer_to(reply, "operation").value};
  if (operation < Operation::wait && answer_to(reply, "fits").value >= kLeastChoice) {
    const auto candidates = candidates_for(operation, reply, situation.snapshot);
    if (stands_out(candidates)) move.target = candidates[0].element;
  }
  if (operation == Operation::select_text) {
    move.value = chosen_value(reply, situation.task);
    if (move.value == nullptr && move.target == nullptr) {
      return Ending{Status::delegate, "no supplied value says which text to select"};
    }
  }
  if (operation == Operation::go) {
    const auto is_address = [](const SuppliedValue& one) {
      return !text::origin_of(one.text).empty();
    };
    move.value = chosen_value(reply, situation.task);
    if (move.value != nullptr && !is_address(*move.value)) move.value = nullptr;
    const auto& values = situation.task.values;
    if (move.value == nullptr && std::ranges::count_if(values, is_address) == 1) {
      move.value = &*std::ranges::find_if(values, is_address);
    }
  }
  return std::vector{move};
}

}  // namespace

std::optional<Operation> adapted(Operation operation, const Element& element) {
  using enum Operation;
  if (element.allows(operation) || operation == hover || operation == select_text) return operation;
  if (element.allows(select) && (operation == click || operation == type)) return select;
  if (element.allows(upload) && (operation == click || operation == type)) return upload;
  if (element.allows(type) && operation == select) return type;
  if (element.allows(click) && operation == upload) return upload;
  if (element.allows(click) && (operation == select || operation == enter)) return click;
  if (element.is_toggle() && operation == type) return click;
  return std::nullopt;
}

void note_scores(const jev::Reply& reply, const PageTask& task, Progress& progress) {
  progress.done_score = answer_to(reply, "done").value;
  for (size_t index = progress.reached; index < task.require.size(); ++index) {
    progress.scores[index] = answer_to(reply, requirement_id(index)).value;
    if (index == progress.reached && progress.scores[index] >= kStateHolds) ++progress.reached;
  }
}

std::optional<Ending> judge_page(const jev::Reply& reply, const Situation& situation) {
  const auto score = [&](std::string_view id) { return answer_to(reply, id).value; };
  const Progress& progress = situation.progress;
  const bool acted = progress.actions > 0;
  if (progress.reached == situation.task.require.size()) {
    if (score("done") >= (acted ? kSeemsDone : kPlainlyDone) &&
        score("done_strict") >= kStrictlyDone) {
      return Ending{Status::done};
    }
    if (acted && score("done") >= kPlainlyDone && score("done_strict") >= kProbablyDone &&
        !situation.snapshot.unsent) {
      return Ending{Status::likely_done,
                    "the goal seems reached, but the page does not confirm it"};
    }
  }
  if (score("login") >= kLoginWall && !can_sign_in(reply, situation)) {
    return Ending{
        .status = Status::needs_login, .info = "the page wants a login", .person_can_help = true};
  }
  if (score("blocked") >= kBlocked) {
    return Ending{.status = Status::blocked,
                  .info = "the page shows a captcha or denies access",
                  .person_can_help = true};
  }
  if (acted && score("error") >= kErrorShown) {
    return Ending{Status::error, "the page shows an error"};
  }
  return std::nullopt;
}

Proposal plan_round(const jev::Reply& reply, const Situation& situation) {
  const Operation operation = operation_named(answer_to(reply, "operation").choice).value();
  if (!needs_target(operation) && answer_to(reply, "error").value >= kErrorShown &&
      operation >= Operation::delegate) {
    return Ending{Status::error, "the page shows an error"};
  }
  if (!needs_target(operation)) return plan_without_target(operation, reply, situation);

  const auto candidates = candidates_for(operation, reply, situation.snapshot);
  const bool fits = answer_to(reply, "fits").value >= kLeastChoice && !candidates.empty();
  if (!fits || !stands_out(candidates)) {
    if (operation == Operation::type && !assignments(reply, situation, nullptr).empty()) {
      return plan_filling(std::nullopt, reply, situation);
    }
    if (operation == Operation::key) return std::vector{Move{operation}};
    if (fits) return ambiguity(candidates);
    return Impasse{{Status::stuck, "no element on the page fits the next step"}};
  }
  const auto [target, probability] = candidates[0];
  Move move{.operation = adapted(operation, *target).value(),
            .target = target,
            .probability = probability};
  move.irreversible =
      can_commit(move.operation) && answer_to(reply, "irreversible").value >= kIrreversible;
  if (move.operation == Operation::type || move.operation == Operation::select ||
      move.operation == Operation::upload) {
    return plan_filling(move, reply, situation);
  }
  if (move.operation == Operation::append) {
    move.value = chosen_value(reply, situation.task);
    if (move.value == nullptr) return lacks_value(*target);
  }
  if (const auto moves = assignments(reply, situation, nullptr);
      move.operation == Operation::click && target->is_toggle() && moves.contains(target)) {
    move.value = moves.at(target).value;
  }
  return std::vector{move};
}

}  // namespace browser
