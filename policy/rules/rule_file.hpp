#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "effects/program.hpp"
#include "policy/rules/rule.hpp"

namespace yaml {
class Reader;
}

namespace policy {

// Rules and programs read from YAML, with the text that their fields point into.
struct RuleSet {
  std::vector<Rule> rules;
  std::vector<effects::Program> programs;
  std::vector<std::shared_ptr<const std::string>> storage;
};

// Whether the session is in the project that a rule names.
using IsHere = std::function<bool(const std::string& project)>;

// These add the file's `rules` or `programs` to `set`, and throw yaml::Error. A rule may be limited
// to one project only where there is an `is_here`, and is left out in any other.
void read_rules(const yaml::Reader& file, RuleSet& set, const IsHere& is_here = {});
void read_programs(const yaml::Reader& file, RuleSet& set);

}  // namespace policy
