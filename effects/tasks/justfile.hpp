#pragma once

#include <functional>
#include <map>
#include <set>
#include <string>
#include <vector>

namespace effects {

// As much of a justfile as it takes to see which commands a recipe runs. Expressions are kept as
// they are written.
struct Justfile {
  using Texts = std::map<std::string, std::string, std::less<>>;

  struct Recipe {
    Texts attributes;                                    // Each with its first argument.
    std::vector<std::string> parameters;                 // As in "+$files='a'".
    std::vector<std::vector<std::string>> dependencies;  // A name, then its arguments.
    std::vector<std::string> lines;
  };

  // Adds a file's items. Gives the expressions that name the files which it imports.
  std::vector<std::string> read(std::string_view source);

  std::multimap<std::string, Recipe> recipes;  // A name may have one for each platform.
  std::string first;
  Texts variables;
  Texts settings;
  Texts aliases;
  std::set<std::string> exported;
};

// The pieces between `separators` that stand outside quotes and parentheses, up to a comment.
std::vector<std::string_view> split_expressions(std::string_view text, std::string_view separators);

}  // namespace effects
