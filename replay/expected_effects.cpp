#include "replay/expected_effects.hpp"

#include <algorithm>
#include <stdexcept>

#include "text/strings.hpp"

namespace replay {

std::set<std::string> changes_in(const effects::Plan& plan) {
  using enum effects::Effect;
  std::set<std::string> changes;
  for (const effects::Step& step : plan.steps) {
    std::string change(name_of(step.effect));
    const effects::Access* file = step.access();
    if (step.effect == run || step.effect == list || step.effect == read ||
        step.effect == connect || (file != nullptr && !file->resolved))
      continue;
    if (step.effect != opaque) change += ' ' + plan.layout.display(plan.subject_of(step));
    changes.emplace(text::trim(change));
  }
  return changes;
}

void check_effects(const Json& expected, const effects::Plan& plan) {
  if (!expected.is_array() || !std::all_of(expected.begin(), expected.end(),
                                           [](const Json& item) { return item.is_string(); }))
    throw std::invalid_argument(
        "effects must be a list such as [\"delete notes.txt\", \"opaque\"]");
  const std::set<std::string> planned = changes_in(plan);
  if (expected.get<std::set<std::string>>() != planned)
    throw std::invalid_argument("the effects are " + text::dump(planned) + ", not " +
                                text::dump(expected));
}

}  // namespace replay
