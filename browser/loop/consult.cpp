#include "browser/loop/consult.hpp"

#include <numeric>

#include "browser/loop/budget.hpp"
#include "browser/loop/decision.hpp"
#include "browser/loop/questions.hpp"
#include "browser/page/keys.hpp"
#include "browser/page/sections.hpp"
#include "text/strings.hpp"

namespace browser {
namespace {

constexpr size_t kMostSectionsOffered = 5;
constexpr double kLeastSectionScore = 0.01;

Indices all_elements(const Snapshot& snapshot) {
  Indices all(snapshot.elements.size());
  std::iota(all.begin(), all.end(), 0);
  return all;
}

// The elements of the best sections, those of the very best first.
Indices best_elements(Adviser& adviser, const Situation& situation, const std::string& what) {
  const auto& elements = situation.snapshot.elements;
  // The best section must fit in a round's request, whatever else is left out.
  const jev::Limits& limits = adviser.limits();
  const std::vector<Section> sections = split_elements(
      elements, std::min({kMostInSection, limits.options / 2, most_described(limits)}));
  std::vector<std::string> summaries;
  summaries.reserve(sections.size());
  for (const Section section : sections) summaries.push_back(summarise(elements, section));
  const auto ranked = adviser.rank(ranking_for(situation, "section", what, std::move(summaries)));
  Indices best;
  for (size_t place = 0; place < std::min(ranked.size(), kMostSectionsOffered); ++place) {
    if (place > 0 && ranked[place].score < kLeastSectionScore) break;
    const Section section = sections[ranked[place].index];
    for (size_t index = section.begin; index < section.end; ++index) best.push_back(index);
  }
  return best;
}

// Where room runs out, values wait for a later round before the last candidates are left out.
jev::Request fitted_request(const Situation& situation, Indices candidates,
                            const jev::Limits& limits) {
  // A list of fields also has an option for none of them.
  if (limits.options < kMostOptions)
    candidates.resize(std::min(candidates.size(), limits.options - 1));
  for (size_t values = situation.task.values.size();;) {
    Indices in_order = candidates;
    std::ranges::sort(in_order);
    jev::Request request = fitted_to(limits, round_request(situation, in_order, values));
    if (is_within_budget(request, limits) || (candidates.size() <= 1 && values == 0))
      return request;
    if (values > 0) {
      values = values * 3 / 4;
    } else {
      candidates.resize(candidates.size() * 3 / 4);
    }
  }
}

}  // namespace

bool fits_one_request(const Situation& situation, const jev::Limits& limits) {
  return situation.snapshot.elements.size() <= std::min(kMostOptions, limits.options - 1) &&
         is_within_budget(
             fitted_to(limits, round_request(situation, all_elements(situation.snapshot), 0)),
             limits);
}

jev::Reply ask_for_move(Adviser& adviser, const Situation& situation) {
  return adviser.ask(fitted_request(situation,
                                    fits_one_request(situation, adviser.limits())
                                        ? all_elements(situation.snapshot)
                                        : best_elements(adviser, situation, "section of the page"),
                                    adviser.limits()));
}

bool complete_move(Adviser& adviser, const Situation& situation, Move& move) {
  std::vector<std::string> descriptions;
  if (move.operation == Operation::key) {
    for (const auto key : text::split(move.target == nullptr ? "Escape" : kKeyNames)) {
      descriptions.emplace_back(key);
    }
    const Ranked best =
        adviser.rank(ranking_for(situation, "key", "key to press", descriptions)).front();
    move.key = descriptions[best.index];
    return best.score >= kLeastChoice;
  }
  if (move.operation != Operation::drag) return true;
  const auto& elements = situation.snapshot.elements;
  const std::string what = "place to drop " + describe(*move.target);
  Indices places = elements.size() <= kMostOptions ? all_elements(situation.snapshot)
                                                   : best_elements(adviser, situation, what);
  std::erase_if(places, [&](size_t index) { return &elements[index] == move.target; });
  if (places.empty()) return false;
  for (const size_t index : places) descriptions.push_back(describe_fully(elements[index]));
  const Ranked best =
      adviser.rank(ranking_for(situation, "destination", what, descriptions)).front();
  move.destination = &elements[places[best.index]];
  return best.score >= kLeastChoice;
}

Json answers_for_log(const jev::Reply& reply, const Snapshot& snapshot) {
  Json record{{"scores", Json::object()}, {"choices", Json::object()}};
  for (const auto& [id, answer] : reply.answers) {
    if (answer.choice.empty()) {
      record["scores"][id] = answer.value;
      continue;
    }
    const bool of_elements = id == "target" || id.starts_with("field_");
    const auto shown = [&](const std::string& name) {
      return of_elements && name != kNoOption ? identify(snapshot.elements.at(std::stoul(name) - 1))
                                              : name;
    };
    Json& choice =
        record["choices"][id] = {{"choice", shown(answer.choice)}, {"probability", answer.value}};
    choice["confidence"] = answer.confidence ? Json(*answer.confidence) : Json();
    auto others = answer.probabilities;
    others.erase(answer.choice);
    const auto second =
        std::ranges::max_element(others, {}, [](const auto& one) { return one.second; });
    if (second != others.end()) {
      choice["runner_up"] = {{"choice", shown(second->first)}, {"probability", second->second}};
    }
  }
  return record;
}

}  // namespace browser
