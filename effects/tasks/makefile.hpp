#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "effects/tasks/make_variables.hpp"

namespace effects {

// As much of a Makefile as it takes to see which commands a target may run. Every side of a
// conditional counts, and so does every pattern rule that fits a name.
class Makefile {
 public:
  struct Rule {
    std::vector<std::string> prerequisites;
    std::vector<std::string> recipe;
    std::string stem;  // Of a pattern rule.
  };
  // The text of an included file, if there is one.
  using Include = std::function<std::optional<std::string>(const std::string& file)>;

  Makefile(Forecast& forecast, MakeVariables& variables, Include include)
      : forecast_(forecast), variables_(variables), include_(std::move(include)) {}

  void read(std::string_view source);

  std::vector<std::string> default_goals();
  std::vector<Rule> rules_for(const std::string& name) const;
  // The targets that a prerequisite such as test-$(shell uname) could be.
  std::vector<std::string> names_for(const std::string& prerequisite) const;
  bool has(const std::string& target) const { return rules_.contains(target); }

 private:
  void read_line(std::string_view line);
  void read_assignment(std::string_view head, std::string_view value, bool sure);
  void read_rule(std::string_view line, size_t colon);

  Forecast& forecast_;
  MakeVariables& variables_;
  Include include_;
  std::multimap<std::string, Rule> rules_;
  std::vector<Rule*> open_;         // Those that the next recipe line belongs to.
  std::vector<std::string> first_;  // The targets that may be the first.
  std::vector<std::pair<std::string, std::string>>
      own_assignments_;  // As in "target: NAME = value".
  bool first_is_sure_ = false;
  int conditionals_ = 0;
  bool in_last_branch_ = false;
  int depth_ = 0;
};

}  // namespace effects
