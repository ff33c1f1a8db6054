#pragma once

#include <string>
#include <vector>

#include "policy/settings/settings.hpp"

namespace replay {

struct ExampleResults {
  size_t examples = 0;
  std::vector<std::string> failures;
  std::vector<std::string> warnings;  // Routine rules that another rule overrules.
};

// Runs every rule's `match` and `not_match` through the real reader, in a sample project.
ExampleResults run_examples(const policy::Settings& settings);

}  // namespace replay
