#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "effects/files/forecast.hpp"

namespace effects {

// The first of `marks` that is outside parentheses and braces.
size_t find_outside(std::string_view text, std::string_view marks);

// What the % of `pattern` stands for in `word`; nothing if it does not match.
std::optional<std::string> stem_of(std::string_view pattern, std::string_view word);

// Make's variables. No condition is decided, so one that is assigned under a condition has several
// values, and text is expanded once for each. Of make's functions only those that list a project's
// objects are known; any other gives unknown text.
class MakeVariables {
 public:
  using Texts = std::vector<std::string>;
  struct Definition {
    Texts texts;
    bool may_be_unset = true;
    bool overrides = false;
    bool exported = false;
  };

  // `run` is given the command of each $(shell).
  MakeVariables(Forecast& forecast, std::string folder, std::function<void(const std::string&)> run)
      : forecast_(forecast), folder_(std::move(folder)), run_(std::move(run)) {}

  void set(const std::string& name, std::string_view plain_text);
  // `operation` is the character before the "=". Unless `sure`, the old values stay possible.
  void assign(const std::string& name, char operation, std::string_view value, bool sure);

  Texts expansions(std::string_view text);
  std::string expand(std::string_view text);  // All of them, as one list of words.
  // The same, where an unknown function may also give anything that starts with one of its
  // arguments.
  std::string possible_names(std::string_view text);
  Texts files_matching(std::string_view patterns);

  std::map<std::string, Definition, std::less<>> definitions;

 private:
  Definition& definition_of(const std::string& name);
  Texts reference(std::string_view inside);
  Texts values_of(const std::string& name);

  Forecast& forecast_;
  std::string folder_;
  std::function<void(const std::string&)> run_;
  bool evaluates_ = false;  // $(eval) may have given any variable a value.
  bool guesses_ = false;
  int depth_ = 0;
};

}  // namespace effects
