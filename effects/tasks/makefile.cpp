#include "effects/tasks/makefile.hpp"

#include <algorithm>

#include "effects/files/scoped.hpp"
#include "text/pattern.hpp"
#include "text/strings.hpp"

namespace effects {
namespace {

constexpr int kDeepestInclusion = 32;

std::string_view without_comment(std::string_view line) {
  size_t end = 0;
  for (size_t mark = 0; (mark = find_outside(line.substr(end), "#")) != std::string_view::npos;
       ++end) {
    end += mark;
    if (end == 0 || line[end - 1] != '\\') return line.substr(0, end);
  }
  return line;
}

// Make takes ./a for a.
std::string tidy_name(std::string_view name) {
  return std::string(name.size() > 2 && name.starts_with("./") ? name.substr(2) : name);
}

Makefile::Rule with_stem(Makefile::Rule rule, const std::string& stem) {
  rule.stem = stem;
  for (std::string& needed : rule.prerequisites) {
    if (const size_t percent = needed.find('%'); percent != std::string::npos)
      needed.replace(percent, 1, stem);
  }
  return rule;
}

}  // namespace

void Makefile::read(std::string_view source) {
  const Scoped<int> nested(depth_, depth_ + 1);
  if (depth_ > kDeepestInclusion) throw TooComplex{"a Makefile includes itself"};
  const std::string joined = text::replace_all(source, "\\\n", " ");
  forecast_.budget.spend(joined.size() / 256);
  std::string defining;
  std::string body;
  for (const std::string_view line : text::lines(joined)) {
    const std::string_view bare = text::trim(without_comment(line));
    const std::string_view keyword = bare.substr(0, bare.find_first_of(" \t("));
    const auto prefix = variables_.definitions.find(".RECIPEPREFIX");
    const bool in_recipe =
        line.starts_with('\t') || (prefix != variables_.definitions.end() && !line.empty() &&
                                   std::ranges::count(prefix->second.texts, line.substr(0, 1)) > 0);
    if (!defining.empty() && bare == "endef") {
      read_assignment(std::exchange(defining, ""), text::trim(std::exchange(body, "")),
                      conditionals_ == 0);
    } else if (!defining.empty()) {
      body.append(line) += '\n';
    } else if (in_recipe && !open_.empty()) {
      for (Rule* rule : open_) rule->recipe.emplace_back(line.substr(1));
      forecast_.budget.spend(open_.size() * (1 + line.size() / 256) / 16);
    } else if (text::matches_any("define *|export define *|override define *", bare, "|")) {
      defining = text::replace_all(text::trim(bare, " ="), "define ", "");
    } else if (text::one_of(keyword, "ifeq ifneq ifdef ifndef else endif")) {
      conditionals_ += keyword == "endif" ? -1 : keyword == "else" ? 0 : 1;
      if (conditionals_ <= 1) in_last_branch_ = bare == "else";
      variables_.expand(bare);  // For the commands in it.
    } else if (!bare.empty()) {
      read_line(bare);
    }
  }
  if (depth_ > 1) return;
  for (const auto& [head, value] : own_assignments_) read_assignment(head + ' ', value, false);
}

void Makefile::read_line(std::string_view line) {
  open_.clear();
  const size_t mark = find_outside(line, ":=");
  const size_t equals = line.find_first_not_of(':', mark);
  if (equals != std::string_view::npos && line[equals] == '=')
    return read_assignment(line.substr(0, equals), text::trim(line.substr(equals + 1)),
                           conditionals_ == 0);
  if (mark != std::string_view::npos) return read_rule(line, mark);
  if (line == "export") rules_.emplace(".EXPORT_ALL_VARIABLES", Rule());
  const std::string expanded =
      line.starts_with('$') ? variables_.possible_names(line) : variables_.expand(line);
  // A line that is only a reference may expand to a rule.
  if (line.starts_with('$') && text::contains(expanded, ':')) return read(expanded);
  std::string_view rest = expanded;
  const std::string_view keyword = text::take_piece(rest);
  for (const std::string_view word : text::split(rest)) {
    const std::string name(word);
    if (keyword == "export") variables_.definitions[name].exported = true;
    if (keyword == "undefine") variables_.definitions[name].may_be_unset = true;
    if (!keyword.ends_with("include")) continue;
    for (const std::string& file :
         text::has_wildcard(name) ? variables_.files_matching(name) : std::vector{name})
      read(include_(file).value_or(""));
  }
}

// `head` is all that stands before the "=".
void Makefile::read_assignment(std::string_view head, std::string_view value, bool sure) {
  const std::string names = variables_.expand(text::trim(head, " \t:?+!"));
  const auto words = text::split(names);
  for (const std::string_view word : words) {
    if (text::one_of(word, "export override private")) continue;
    const std::string name(word);
    const bool overrides = std::ranges::count(words, "override") > 0;
    if (overrides) variables_.definitions[name].overrides = false;
    // As in `ifdef A`, `D = a`, `else`, `D = b`.
    const bool on_both_sides =
        in_last_branch_ && conditionals_ == 1 && !variables_.definitions[name].texts.empty();
    variables_.assign(name, head.back(), value, sure && word.data() == words.back().data());
    if (on_both_sides) variables_.definitions[name].may_be_unset = false;
    variables_.definitions[name].overrides |= overrides && sure;
    variables_.definitions[name].exported |= std::ranges::count(words, "export") > 0;
  }
}

void Makefile::read_rule(std::string_view line, size_t colon) {
  std::string_view after = text::trim(line.substr(colon), ": \t");
  if (const size_t equals = find_outside(after, "="); equals < find_outside(after, ";")) {
    // It holds only for some targets, so it is one more value that the variable may have
    // everywhere.
    own_assignments_.emplace_back(after.substr(0, equals), text::trim(after.substr(equals + 1)));
    return;
  }
  std::string names = variables_.expand(line.substr(0, colon));
  std::string pattern;  // Of "targets: pattern: prerequisites".
  if (const size_t second = find_outside(after, ":"); second < find_outside(after, ";")) {
    pattern = text::trim(variables_.expand(after.substr(0, second)));
    after.remove_prefix(second + 1);
  }
  const size_t semicolon = find_outside(after, ";");
  std::string prerequisites = variables_.possible_names(after.substr(0, semicolon));
  // ".c.o:" is the old way to write "%.o: %.c".
  if (const auto suffixes = text::split(names, ". \t");
      suffixes.size() == 2 && prerequisites.empty() && text::matches(".[a-zS]*.[a-z]*", names)) {
    prerequisites = "%." + std::string(suffixes[0]);
    names = "%." + std::string(suffixes[1]);
  }
  Rule rule;
  for (const std::string_view needed : text::split(prerequisites, " \t|"))
    rule.prerequisites.push_back(tidy_name(needed));
  if (semicolon != std::string_view::npos) rule.recipe.emplace_back(after.substr(semicolon + 1));
  for (const std::string_view name : text::split(names)) {
    forecast_.budget.spend(1 + rule.prerequisites.size() / 16 + after.size() / 256);
    open_.push_back(
        &rules_
             .emplace(tidy_name(name),
                      pattern.empty() ? rule : with_stem(rule, stem_of(pattern, name).value_or("")))
             ->second);
    if (first_is_sure_ || (name[0] == '.' && !text::contains(name, '/')) ||
        text::contains(name, '%'))
      continue;
    first_.push_back(tidy_name(name));
    first_is_sure_ = conditionals_ == 0;
  }
}

std::vector<std::string> Makefile::default_goals() {
  const std::string chosen = variables_.expand("$(.DEFAULT_GOAL)");
  std::vector<std::string> goals =
      variables_.definitions[".DEFAULT_GOAL"].may_be_unset ? first_ : std::vector<std::string>();
  for (const std::string_view name : text::split(chosen)) goals.emplace_back(name);
  return goals;
}

std::vector<Makefile::Rule> Makefile::rules_for(const std::string& name) const {
  std::vector<Rule> found;
  for (auto [rule, end] = rules_.equal_range(name); rule != end; ++rule)
    found.push_back(rule->second);
  if (std::ranges::any_of(found, [](const Rule& rule) { return !rule.recipe.empty(); }) ||
      text::matches(".[A-Z]*", name))
    return found;
  forecast_.budget.spend(rules_.size() / 32 + name.size() / 256);
  const bool is_source = found.empty() && !variables_.files_matching(name).empty();
  for (const auto& [pattern, rule] : rules_) {
    const bool fits_all = pattern == "%" || pattern == ".DEFAULT";
    const auto stem = fits_all                       ? std::optional(name)
                      : text::contains(pattern, '%') ? stem_of(pattern, name)
                                                     : std::nullopt;
    if (!stem || (fits_all && is_source)) continue;
    found.push_back(with_stem(rule, *stem));
    if (fits_all) found.back().prerequisites.clear();  // It would fit its own prerequisites.
  }
  return found;
}

// A name that is wholly unknown is a list of files, not of targets.
std::vector<std::string> Makefile::names_for(const std::string& prerequisite) const {
  std::vector<std::string> names{prerequisite};
  const size_t hole = prerequisite.find_first_of(kHoles);
  if (hole == std::string::npos) return names;
  forecast_.budget.spend(rules_.size() / 32);
  for (const auto& [name, rule] : rules_) {
    if (hole > 0 && name.starts_with(prerequisite.substr(0, hole))) names.push_back(name);
  }
  return names;
}

}  // namespace effects
