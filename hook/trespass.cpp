#include "hook/trespass.hpp"

#include <map>

#include "os/file.hpp"
#include "policy/rules/path_rules.hpp"
#include "undo/capture/coverage.hpp"

namespace hook {

std::vector<Trespass> trespasses_in(const std::vector<undo::Record>& records,
                                    const policy::Rulebook& rules, const effects::Places& places) {
  std::vector<Trespass> found;
  if (!policy::protects_paths(rules)) return found;
  effects::Layout layout{places, places};
  layout.real.project = os::real_path(places.project);
  layout.real.home = os::real_path(places.home);
  for (const undo::Record& record : records) {
    std::map<std::string_view, std::vector<std::string>> by_rule;
    for (const undo::Change& change : record.changes) {
      // The user was asked about a path that the call named.
      if (change.named || change.doubtful ||
          !(change.before.has_content() || change.after.has_content()))
        continue;
      const effects::Effect effect =
          change.after.exists() ? effects::Effect::write : effects::Effect::remove;
      if (const policy::Rule* rule = policy::protector_of(rules, layout, effect, change.path))
        by_rule[rule->id].push_back(layout.display(change.path));
    }
    for (const auto& [id, paths] : by_rule)
      found.push_back({record.number, record.text,
                       "That call changed what the rule " + std::string(id) +
                           " protects: " + undo::some_of(paths) + '.'});
  }
  return found;
}

}  // namespace hook
