#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "policy/rule_ids.hpp"
#include "policy/rules/rule_file.hpp"

namespace policy {

// The built-in rules that are switched on, with the user's and the project's. Their order never
// matters: the strictest match wins.
struct Rulebook {
  RuleSet added;
  std::vector<std::string> disabled;  // Ids of built-in rules.

  std::vector<const Rule*> command_rules(std::string_view program) const;
  std::vector<const Rule*> path_rules() const;
  std::vector<const Rule*> host_and_tool_rules() const;

  std::vector<const Rule*> all_rules() const;
  bool is_disabled(std::string_view id) const;
};

const Rule& built_in_rule(RuleId id);
const Rule* built_in_rule(std::string_view id);  // Null if there is none.

bool is_built_in(const Rule& rule);
RuleId id_of(const Rule& rule);  // It must be built in.

}  // namespace policy
