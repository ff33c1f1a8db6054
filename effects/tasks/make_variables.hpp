#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "effects/files/forecast.hpp"

namespace effects {

// The first of `marks` that is outside parentheses and braces.
size_t find_outside(std::string_view text, std::string_view marks);

// What the % of `pattern` stands for in `word`; nothing if it does not match.
std::optional<std::string> stem_of(std::string_view pattern, std::string_view word);

// As text::replace_all, but throws TooComplex rather than let a Makefile multiply its text.
std::string bounded_replace(std::string_view text, std::string_view from, std::string_view to);

// Make's variables and functions. A function that is not implemented gives unknown text.
//
// Under a condition that cannot be decided, a variable gets several values, and text is expanded
// once for each. Calling it unknown would ask about every `$(CC)` that depends on the platform.
class MakeVariables {
 public:
  struct Definition {
    std::vector<std::string> texts;
    bool may_be_unset = false;  // The last text, which is empty, stands for that.
    bool doubtful = false;      // It may have a value that is not among them.
    bool immediate = false;     // What += adds may be expanded at once,
    bool deferred = false;      // or when it is used.
    bool overrides = false;
    bool exported = false;
  };
  using Definitions = std::map<std::string, Definition, std::less<>>;

  // How $(shell) and $(eval) reach the world, and where paths start.
  struct Host {
    std::function<std::string(const std::string& command)> shell;
    std::function<void(const std::string& source)> evaluate;
    std::string folder;
  };

  MakeVariables(Forecast& forecast, Host host) : forecast_(forecast), host_(std::move(host)) {}

  void set(const std::string& name, std::string_view plain_text);
  // `operation` is the character before the "=". Unless `sure`, the old values stay possible.
  void assign(const std::string& name, char operation, std::string_view value, bool sure);
  void confirm(const std::string& name);  // It is set, on whichever side of a conditional.

  // Every value of every variable is tried, but only the first few of their combinations.
  std::vector<std::string> expansions(std::string_view text);
  std::string first_expansion(std::string_view text);
  std::string expand(std::string_view text);                // All of them, as one list of words.
  std::optional<std::string> exact(std::string_view text);  // Nothing if there is any doubt.

  std::vector<std::string> files_matching(const std::string& pattern);

  Definitions definitions;

 private:
  using Choices = std::map<std::string, size_t>;

  Definition& definition_of(const std::string& name);
  void append(Definition& definition, std::string_view value, bool sure);
  size_t choose(const std::string& name, size_t count);
  std::string substitute(std::string_view text);
  std::string value_of(const std::string& name);
  std::string reference(std::string_view inside);
  std::string for_each(const std::vector<std::string_view>& arguments);
  std::string branch_of(const std::vector<std::string_view>& arguments);
  std::string paths_of(std::string_view function, std::string_view words);
  std::string call_function(std::string_view name, const std::vector<std::string_view>& arguments);

  Forecast& forecast_;
  Host host_;
  Choices chosen_;     // In this expansion, where it is not the first value.
  Choices offered_;    // The number of values, wherever it met several.
  size_t doubts_ = 0;  // How often doubtful text was used.
  int depth_ = 0;
};

}  // namespace effects
