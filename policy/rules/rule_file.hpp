#pragma once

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
  size_t earlier = 0;  // Rules from other people's files, whose ids may be used again.
  std::vector<std::shared_ptr<const std::string>> storage;
};

// Who wrote a file decides what it may say: a project can only tighten.
enum class Author { user, project };

// Adds the file's `rules` and `programs` to `set`. Throws yaml::Error.
void read_rules(const yaml::Reader& file, Author author, RuleSet& set);

}  // namespace policy
