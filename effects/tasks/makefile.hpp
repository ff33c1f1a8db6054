#pragma once

#include <functional>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "effects/tasks/make_variables.hpp"

namespace effects {

// As much of a Makefile as it takes to see which commands a target runs. Both sides count of a
// conditional that cannot be decided.
class Makefile {
 public:
  struct Target {
    std::vector<std::string> prerequisites;
    std::vector<std::string> recipe;
    std::string stem;  // Of a pattern rule.
  };

  // The text of an included file, if there is one.
  using Include = std::function<std::optional<std::string>(const std::string& file)>;

  Makefile(Forecast& forecast, MakeVariables& variables, Include include)
      : forecast_(forecast), variables_(variables), include_(std::move(include)) {}

  // Unless `sure`, the text may or may not take effect.
  void read(std::string_view source, bool sure = true);

  std::vector<std::string> default_goals();

  // By name or by a pattern, whose stem is put in its prerequisites.
  std::optional<Target> find(const std::string& name) const;

  // The targets that a prerequisite such as test-$(shell uname) could be.
  std::vector<std::string> names_for(const std::string& prerequisite) const;

  // Lines such as "target: NAME = value", which hold for a target and what it needs.
  std::vector<std::pair<std::string, bool>> assignments_of(const std::string& name) const;

  bool exports_all() const { return exports_all_ || targets_.contains(".EXPORT_ALL_VARIABLES"); }

 private:
  using Names = std::set<std::string>;
  enum class Taken { no, perhaps, yes };  // Ordered.
  struct Conditional {
    Taken branch;
    Taken any_branch;                      // So far.
    Names assigned;                        // In this branch,
    std::optional<Names> always_assigned;  // and in all before it that may be taken.
  };
  struct OwnAssignment {
    std::string pattern;
    std::string line;
    bool sure;
  };

  Taken taken() const;
  Taken decide(std::string_view keyword, std::string_view condition);
  bool read_conditional(std::string_view line);
  void end_branch();
  void end_conditional();
  void read_line(std::string_view line);
  void read_assignment(std::string_view head, std::string_view value);
  void read_rule(std::string_view line, size_t colon);
  char recipe_prefix() const;
  bool is_usable(const Target& rule, const std::string& stem) const;

  Forecast& forecast_;
  MakeVariables& variables_;
  Include include_;
  std::map<std::string, Target> targets_;
  std::vector<OwnAssignment> own_assignments_;
  std::vector<Conditional> conditionals_;
  std::vector<std::string> open_;   // The targets that the next recipe line belongs to.
  std::vector<std::string> first_;  // Those that may be the first.
  bool first_is_sure_ = false;
  bool exports_all_ = false;
  int depth_ = 0;
};

}  // namespace effects
