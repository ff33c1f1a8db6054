#include "effects/tasks/makefile.hpp"

#include <algorithm>
#include <utility>

#include "effects/files/scoped.hpp"
#include "text/pattern.hpp"
#include "text/strings.hpp"

namespace effects {
namespace {

constexpr int kDeepestInclusion = 32;
constexpr size_t kDeepestConditional = 64;

// Takes "export", "override" and "private" off the front. True if one was "export".
bool take_modifiers(std::string_view& line) {
  bool exported = false;
  for (std::string_view rest = line, word;
       text::one_of(word = text::take_piece(rest), "export override private");) {
    exported = exported || word == "export";
    line = text::trim(rest);
  }
  return exported;
}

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

// The two sides of (a,b) or of "a" "b".
std::optional<std::pair<std::string_view, std::string_view>> sides_of(std::string_view condition) {
  if (condition.size() < 3) return std::nullopt;
  const std::string_view inside = condition.substr(1, condition.size() - 2);
  const size_t middle = condition[0] == '(' ? find_outside(inside, ",") : inside.find(condition[0]);
  if (middle == std::string_view::npos) return std::nullopt;
  if (condition[0] == '(')
    return {{text::trim(inside.substr(0, middle)), text::trim(inside.substr(middle + 1))}};
  const size_t quote = inside.find(condition.back(), middle + 1);
  if (quote == std::string_view::npos) return std::nullopt;
  return {{inside.substr(0, middle), inside.substr(quote + 1)}};
}

}  // namespace

void Makefile::read(std::string_view source, bool sure) {
  const Scoped<int> nested(depth_, depth_ + 1);
  if (depth_ > kDeepestInclusion) throw TooComplex{"a Makefile includes itself"};
  const Taken outer = sure ? taken() : std::min(taken(), Taken::perhaps);
  const Scoped<std::vector<Conditional>> own(conditionals_, {{outer, outer}});
  const std::string joined = text::replace_all(source, "\\\n", " ");
  forecast_.budget.spend(joined.size() / 256);
  std::optional<std::string_view> defining;
  std::string body;
  for (const std::string_view line : text::lines(joined)) {
    const std::string_view bare = text::trim(without_comment(line));
    std::string_view unmodified = bare;
    take_modifiers(unmodified);
    if (defining && bare == "endef") {
      if (taken() != Taken::no) read_assignment(text::replace_all(*defining, "define ", ""), body);
      defining.reset();
      body.clear();
    } else if (defining) {
      body.append(body.empty() ? "" : "\n").append(line);
    } else if (line.starts_with(recipe_prefix()) && !open_.empty()) {
      if (taken() == Taken::no) continue;
      forecast_.budget.spend(open_.size() * (1 + line.size() / 32) / 8);
      for (const std::string& name : open_)
        targets_[name].recipe.emplace_back(text::trim(line.substr(1)));
    } else if (unmodified.starts_with("define ")) {
      defining = text::trim(bare, " =");
    } else if (!bare.empty() && !read_conditional(bare) && taken() != Taken::no) {
      read_line(bare);
    }
  }
}

char Makefile::recipe_prefix() const {
  const auto found = variables_.definitions.find(".RECIPEPREFIX");
  const bool changed = found != variables_.definitions.end() && !found->second.texts.empty() &&
                       !found->second.texts[0].empty();
  return changed ? found->second.texts[0][0] : '\t';
}

Makefile::Taken Makefile::taken() const {
  Taken least = Taken::yes;
  for (const Conditional& conditional : conditionals_) least = std::min(least, conditional.branch);
  return least;
}

Makefile::Taken Makefile::decide(std::string_view keyword, std::string_view condition) {
  const bool compares = keyword.ends_with("eq");
  const std::string reference = compares ? "" : "$(" + std::string(condition) + ')';
  const auto sides =
      compares ? sides_of(condition) : std::pair(std::string_view(reference), std::string_view());
  if (!sides) return Taken::perhaps;
  const auto left = variables_.exact(sides->first);
  const auto right = variables_.exact(sides->second);
  if (!left || !right) return Taken::perhaps;
  // ifdef asks whether there is any text before it is expanded.
  const auto named = variables_.definitions.find(condition);
  const bool refers =
      !compares && named != variables_.definitions.end() &&
      std::ranges::any_of(named->second.texts, [](const auto& text) { return !text.empty(); });
  if (refers && left->empty()) return Taken::perhaps;
  return (left == right) == text::one_of(keyword, "ifeq ifndef") ? Taken::yes : Taken::no;
}

bool Makefile::read_conditional(std::string_view line) {
  std::string_view keyword = text::take_piece(line, " \t(");
  const bool inside = conditionals_.size() > 1;
  if (text::one_of(keyword, "else endif") && inside) end_branch();
  if (keyword == "endif" && inside) end_conditional();
  if (keyword == "else" && inside) {
    keyword = text::take_piece(line, " \t(");
  } else if (text::one_of(keyword, "ifeq ifneq ifdef ifndef")) {
    if (conditionals_.size() > kDeepestConditional)
      throw TooComplex{"a Makefile is nested too deeply"};
    conditionals_.push_back({Taken::no, Taken::no});
  } else {
    return keyword == "endif" || keyword == "else";
  }
  const Taken before = conditionals_.back().any_branch;
  conditionals_.back().branch = before == Taken::yes  ? Taken::no
                                : before == Taken::no ? Taken::yes
                                                      : before;
  if (taken() == Taken::no) return true;
  const Taken holds = keyword.empty() ? Taken::yes : decide(keyword, text::trim(line));
  conditionals_.back().branch = std::min(conditionals_.back().branch, holds);
  conditionals_.back().any_branch = std::max(before, holds);
  return true;
}

void Makefile::end_branch() {
  Conditional& conditional = conditionals_.back();
  Names assigned = std::exchange(conditional.assigned, {});
  if (conditional.branch == Taken::no) return;
  if (const auto& before = conditional.always_assigned)
    std::erase_if(assigned, [&](const std::string& name) { return !before->contains(name); });
  conditional.always_assigned = std::move(assigned);
}

void Makefile::end_conditional() {
  Conditional ended = std::move(conditionals_.back());
  conditionals_.pop_back();
  if (ended.any_branch != Taken::yes || !ended.always_assigned) return;
  for (const std::string& name : *ended.always_assigned) {
    if (taken() == Taken::yes) variables_.confirm(name);
    conditionals_.back().assigned.insert(name);
  }
}

void Makefile::read_line(std::string_view line) {
  open_.clear();
  std::string_view rest = line;
  const std::string_view keyword = text::take_piece(rest);
  const size_t mark = find_outside(line, ":=");
  const size_t equals = line.find_first_not_of(':', mark);
  if (equals != std::string_view::npos && line[equals] == '=')
    return read_assignment(line.substr(0, equals), text::trim(line.substr(equals + 1)));
  if (mark != std::string_view::npos) return read_rule(line, mark);
  const bool directive = text::one_of(keyword, "include -include sinclude export undefine");
  const auto lists = variables_.expansions(directive ? rest : line);
  exports_all_ = exports_all_ || line == "export";
  for (const std::string& list : lists) {
    // A line that is only a reference may expand to a rule.
    if (!directive && text::contains(list, ':')) read(list, lists.size() == 1);
    if (!directive) continue;
    for (const std::string_view word : text::split(list)) {
      const std::string name(word);
      if (keyword == "export") variables_.definitions[name].exported = true;
      if (keyword == "undefine") variables_.assign(name, '=', "", taken() == Taken::yes);
      if (!keyword.ends_with("include")) continue;
      for (const std::string& file :
           text::has_wildcard(name) ? variables_.files_matching(name) : std::vector{name})
        read(include_(file).value_or(""), lists.size() == 1);
    }
  }
}

// `head` is all that stands before the "=".
void Makefile::read_assignment(std::string_view head, std::string_view value) {
  const char operation = head.empty() ? '=' : head.back();
  const bool overrides = text::contains_word(head, "override");
  const bool exported = take_modifiers(head);
  const auto names = variables_.expansions(text::trim(head, " \t:?+!"));
  for (const std::string& name : names) {
    if (overrides) variables_.definitions[name].overrides = false;
    variables_.assign(name, operation, value, taken() == Taken::yes && names.size() == 1);
    if (names.size() == 1) conditionals_.back().assigned.insert(name);
    MakeVariables::Definition& definition = variables_.definitions[name];
    definition.exported = definition.exported || exported;
    definition.overrides = definition.overrides || (overrides && taken() == Taken::yes);
  }
}

void Makefile::read_rule(std::string_view line, size_t colon) {
  std::string_view after = text::trim(line.substr(colon), ": \t");
  std::string names = variables_.expand(line.substr(0, colon));
  if (find_outside(after, "=") < find_outside(after, ";")) {
    for (const std::string_view name : text::split(names))
      own_assignments_.push_back({std::string(name), std::string(after), taken() == Taken::yes});
    return forecast_.budget.spend(own_assignments_.size() / 16);
  }
  std::string pattern;  // Of "targets: pattern: prerequisites".
  if (const size_t second = find_outside(after, ":"); second < find_outside(after, ";")) {
    pattern = text::trim(variables_.expand(after.substr(0, second)));
    after.remove_prefix(second + 1);
  }
  const size_t semicolon = find_outside(after, ";");
  std::string prerequisites = variables_.expand(after.substr(0, semicolon));
  // ".c.o:" is the old way to write "%.o: %.c".
  if (const auto suffixes = text::split(names, ". \t");
      names.starts_with('.') && suffixes.size() == 2 && prerequisites.empty() &&
      text::matches(".[a-zS]*.[a-z]*", names) && names.size() <= 9) {
    prerequisites = "%." + std::string(suffixes[0]);
    names = "%." + std::string(suffixes[1]);
  }
  for (const std::string_view name : text::split(names)) {
    Target& target = targets_[open_.emplace_back(tidy_name(name))];
    if (!pattern.empty()) target.stem = stem_of(pattern, name).value_or("");
    for (const std::string_view needed : text::split(prerequisites, " \t|"))
      target.prerequisites.push_back(
          bounded_replace(tidy_name(needed), "%", pattern.empty() ? "%" : target.stem));
    forecast_.budget.spend(1 + target.prerequisites.size() / 16 + after.size() / 256);
    if (semicolon != std::string_view::npos)
      target.recipe.emplace_back(after.substr(semicolon + 1));
    if (first_is_sure_ || (name[0] == '.' && !text::contains(name, '/')) ||
        text::contains(name, '%'))
      continue;
    first_.push_back(tidy_name(name));
    first_is_sure_ = taken() == Taken::yes;
  }
}

std::vector<std::string> Makefile::default_goals() {
  const std::string chosen = variables_.expand("$(.DEFAULT_GOAL)");
  const auto names = text::split(chosen);
  return names.empty() ? first_ : std::vector<std::string>(names.begin(), names.end());
}

// Of several patterns, make takes the one with the shortest stem that has what it needs.
std::optional<Makefile::Target> Makefile::find(const std::string& name) const {
  const auto named = targets_.find(name);
  std::optional<Target> found =
      named == targets_.end() ? std::nullopt : std::optional(named->second);
  if (found && !found->recipe.empty()) return found;
  forecast_.budget.spend(targets_.size() / 32);
  const Target* best = nullptr;
  std::string shortest;
  bool best_is_usable = false;
  for (const auto& [pattern, rule] : targets_) {
    const auto stem = text::contains(pattern, '%') && !rule.recipe.empty() ? stem_of(pattern, name)
                                                                           : std::nullopt;
    if (!stem) continue;
    const bool usable = is_usable(rule, *stem);
    if (best != nullptr &&
        (usable == best_is_usable ? stem->size() >= shortest.size() : best_is_usable))
      continue;
    if (!usable && pattern == "%") continue;  // It would match its own prerequisite.
    best = &rule;
    shortest = *stem;
    best_is_usable = usable;
  }
  const auto fallback = targets_.find(".DEFAULT");
  if (best == nullptr && !found && fallback != targets_.end() && !name.starts_with('.') &&
      variables_.files_matching(name).empty())
    return fallback->second;
  if (best == nullptr) return found;
  Target target{{}, best->recipe, shortest};
  for (const std::string& needed : best->prerequisites) {
    forecast_.budget.spend(shortest.size() / 256);
    target.prerequisites.push_back(bounded_replace(needed, "%", shortest));
  }
  if (found) std::ranges::move(found->prerequisites, std::back_inserter(target.prerequisites));
  return target;
}

// Rules with the same pattern are kept as one, so any of the prerequisites will do.
bool Makefile::is_usable(const Target& rule, const std::string& stem) const {
  const auto is_at_hand = [&](const std::string& needed) {
    const std::string name = bounded_replace(needed, "%", stem);
    return name != needed && (targets_.contains(name) || !variables_.files_matching(name).empty());
  };
  const auto has_stem = [](const std::string& needed) { return text::contains(needed, '%'); };
  return std::ranges::none_of(rule.prerequisites, has_stem) ||
         std::ranges::any_of(rule.prerequisites, is_at_hand);
}

// A name that is wholly unknown is a list of files, not of targets.
std::vector<std::string> Makefile::names_for(const std::string& prerequisite) const {
  std::vector<std::string> names{prerequisite};
  const size_t hole = prerequisite.find_first_of(kHoles);
  if (hole == std::string::npos || !text::is_word(prerequisite[0])) return names;
  forecast_.budget.spend(targets_.size() / 32);
  for (const auto& target : targets_) {
    if (target.first.starts_with(prerequisite.substr(0, hole))) names.push_back(target.first);
  }
  return names;
}

std::vector<std::pair<std::string, bool>> Makefile::assignments_of(const std::string& name) const {
  forecast_.budget.spend(own_assignments_.size() / 32);
  std::vector<std::pair<std::string, bool>> lines;
  for (const OwnAssignment& own : own_assignments_) {
    if (stem_of(own.pattern, name)) lines.emplace_back(own.line, own.sure);
  }
  return lines;
}

}  // namespace effects
