#pragma once

#include <memory>
#include <string>
#include <vector>

#include "policy/rule.hpp"

namespace policy {

class YamlReader;

// Rules and programs read from YAML, with the text that their fields point into.
struct RuleSet {
  std::vector<Rule> rules;
  std::vector<Program> programs;
  size_t earlier = 0;  // Rules from other people's files, whose ids may be used again.
  std::vector<std::shared_ptr<const std::string>> storage;
};

// Who wrote a file decides what it may say: a project can only tighten.
enum class Author { built_in, user, project };

// Adds the file's `rules` and `programs` to `set`. Throws YamlError.
void read_rules(const YamlReader& file, Author author, RuleSet& set);

}  // namespace policy
