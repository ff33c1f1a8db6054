#include "policy/tasks/makefile.hpp"

#include <algorithm>
#include <utility>

#include "policy/inspector.hpp"
#include "policy/path.hpp"
#include "text/strings.hpp"

namespace policy {
namespace {

constexpr int kDeepestExpansion = 32;

// The first of `marks` that is outside parentheses and braces.
size_t find_outside(std::string_view text, std::string_view marks) {
  int depth = 0;
  for (size_t i = 0; i < text.size(); ++i) {
    if (depth == 0 && text::contains(marks, text.substr(i, 1))) return i;
    depth += text[i] == '(' || text[i] == '{' ? 1 : text[i] == ')' || text[i] == '}' ? -1 : 0;
  }
  return std::string_view::npos;
}

std::optional<std::string> stem_of(std::string_view pattern, std::string_view word) {
  const size_t percent = pattern.find('%');
  if (percent == std::string_view::npos) return pattern == word ? std::optional("") : std::nullopt;
  if (word.size() + 1 < pattern.size() || !word.starts_with(pattern.substr(0, percent)) ||
      !word.ends_with(pattern.substr(percent + 1)))
    return std::nullopt;
  return std::string(word.substr(percent, word.size() + 1 - pattern.size()));
}

template <typename Change>
std::string map_words(std::string_view words, Change change) {
  std::vector<std::string> changed;
  for (const std::string_view word : text::split(words)) changed.push_back(change(word));
  return text::join(changed, " ");
}

std::string substitute_pattern(std::string_view from, std::string_view to, std::string_view words) {
  return map_words(words, [&](std::string_view word) {
    const auto stem = stem_of(from, word);
    return stem ? text::replace_all(to, "%", *stem) : std::string(word);
  });
}

}  // namespace

void Makefile::set(const std::string& name, std::string value, bool overrides) {
  Definition& definition = variables_[name];
  if (overrides || !definition.overrides) definition = {std::move(value), overrides};
}

void Makefile::read(std::string_view source) {
  const Scoped<int> nested(depth_, depth_ + 1);
  if (depth_ > kDeepestExpansion) throw TooComplex{"a Makefile includes itself"};
  const std::string joined = text::replace_all(source, "\\\n", " ");
  std::optional<std::string> defining;
  std::string body;
  for (const std::string_view line : text::lines(joined)) {
    const std::string_view bare = text::trim(line);
    if (defining && bare == "endef") {
      set(*std::exchange(defining, std::nullopt), std::exchange(body, ""));
    } else if (defining) {
      body.append(body.empty() ? "" : "\n").append(line);
    } else if (line.starts_with('\t') && !open_.empty()) {
      for (const std::string& name : open_) targets_[name].recipe.emplace_back(bare);
      workspace_.spend(open_.size() / 8);
    } else if (bare.starts_with("define ")) {
      defining = text::trim(bare.substr(7), " :=");
    } else {
      read_line(text::trim(bare.substr(0, find_outside(bare, "#"))));
    }
  }
}

void Makefile::read_line(std::string_view line) {
  std::string_view rest = line;
  const std::string_view keyword = text::take_piece(rest, " \t(");
  if (line.empty() || text::one_of(keyword, "else endif")) return;
  if (text::one_of(keyword, "ifeq ifneq ifdef ifndef")) return static_cast<void>(expand(rest));
  if (text::one_of(keyword, "export override")) return read_line(text::trim(rest));
  open_.clear();
  if (text::one_of(keyword, "include -include sinclude")) {
    const std::string files = expand(rest);
    for (const std::string_view file : text::split(files))
      read(host_.include(std::string(file)).value_or(""));
    return;
  }
  const size_t mark = find_outside(line, ":=");
  if (mark == std::string_view::npos) return static_cast<void>(expand(line));
  const size_t equals = line.find_first_not_of(':', mark);
  if (equals == std::string_view::npos || line[equals] != '=') return read_rule(line, mark);
  const std::string_view head = line.substr(0, equals);
  assign(text::trim(head, " \t:?+!"), head.empty() ? '=' : head.back(),
         text::trim(line.substr(equals + 1)));
}

void Makefile::assign(std::string_view name, char operation, std::string_view value) {
  const std::string key = expand(name);
  const auto old = variables_.find(key);
  if (operation == '?' && old != variables_.end()) return;
  if (operation == '+' && old != variables_.end())
    return set(key, old->second.text + ' ' + std::string(value));
  const bool now = operation == ':' || operation == '!';
  set(key, !now ? std::string(value)
                : text::replace_all(operation == '!' ? host_.shell(expand(value)) : expand(value),
                                    "$", "$$"));
}

void Makefile::read_rule(std::string_view line, size_t colon) {
  const std::string_view after = text::trim(line.substr(colon), ": \t");
  const size_t semicolon = find_outside(after, ";");
  // "target: NAME = value" is taken to hold for every target.
  if (find_outside(after, "=") < semicolon) return read_line(after);
  const std::string names = expand(line.substr(0, colon));
  const std::string prerequisites = expand(after.substr(0, semicolon));
  for (const std::string_view name : text::split(names)) {
    Target& target = targets_[open_.emplace_back(name)];
    for (const std::string_view needed : text::split(prerequisites, " \t|"))
      target.prerequisites.emplace_back(needed);
    workspace_.spend(1 + target.prerequisites.size() / 16);
    if (semicolon != std::string_view::npos)
      target.recipe.emplace_back(after.substr(semicolon + 1));
    if (first_.empty() && name[0] != '.' && !text::contains(name, "%")) first_ = name;
  }
}

std::string Makefile::expand(std::string_view text) {
  const Scoped<int> nested(depth_, depth_ + 1);
  if (depth_ > kDeepestExpansion) return {kAnyText};
  std::string result;
  for (size_t dollar = 0;
       (dollar = text.find('$')) != std::string_view::npos && dollar + 1 < text.size();) {
    const char first = text[dollar + 1];
    const bool long_name = first == '(' || first == '{';
    const std::string_view after = text.substr(dollar + 2);
    const size_t length =
        long_name ? std::min(find_outside(after, first == '(' ? ")" : "}"), after.size()) : 0;
    result.append(text.substr(0, dollar))
        .append(first == '$'
                    ? "$"
                    : reference(long_name ? after.substr(0, length) : text.substr(dollar + 1, 1)));
    text = after.substr(std::min(after.size(), long_name ? length + 1 : 0));
    workspace_.spend(1 + result.size() / 4096);
  }
  return result.append(text);
}

std::string Makefile::reference(std::string_view inside) {
  if (const size_t space = find_outside(inside, " \t:");
      space != std::string_view::npos && inside[space] != ':') {
    std::vector<std::string_view> arguments;
    std::string_view rest = inside.substr(space + 1);
    for (size_t comma = 0; !inside.starts_with("shell") &&
                           (comma = find_outside(rest, ",")) != std::string_view::npos;
         rest.remove_prefix(comma + 1)) {
      arguments.push_back(rest.substr(0, comma));
    }
    arguments.push_back(rest);
    return call_function(inside.substr(0, space), arguments);
  }
  const std::string name = expand(inside);
  const size_t colon = name.find(':');
  const size_t equals = name.find('=', colon);
  const auto found = variables_.find(name.substr(0, colon));
  std::string value = found == variables_.end() ? "" : expand(std::string(found->second.text));
  if (equals == std::string::npos) return value;
  const std::string percent = text::contains(name, "%") ? "" : "%";
  return substitute_pattern(percent + name.substr(colon + 1, equals - colon - 1),
                            percent + name.substr(equals + 1), value);
}

std::string Makefile::call_function(std::string_view name,
                                    const std::vector<std::string_view>& arguments) {
  std::vector<std::string> values(std::max<size_t>(arguments.size(), 3));
  std::ranges::transform(arguments, values.begin(),
                         [&](std::string_view argument) { return expand(argument); });
  if (name == "shell") return host_.shell(values[0]);
  if (text::one_of(name, "info warning error")) return "";
  if (text::one_of(name, "strip sort abspath realpath")) return values[0];
  if (text::one_of(name, "filter filter-out")) return values[1];
  if (name == "if")
    return Value{values[0]}.known() ? values[text::trim(values[0]).empty() ? 2 : 1]
                                    : std::string{kAnyText};
  if (name == "or") return text::trim(values[0]).empty() ? values[1] : values[0];
  if (name == "subst" && !values[0].empty())
    return text::replace_all(values[2], values[0], values[1]);
  if (name == "patsubst") return substitute_pattern(values[0], values[1], values[2]);
  if (name == "addprefix") return substitute_pattern("%", values[0] + '%', values[1]);
  if (name == "addsuffix") return substitute_pattern("%", '%' + values[0], values[1]);
  if (name == "notdir")
    return map_words(values[0], [](std::string_view word) { return std::string(base_name(word)); });
  if (name == "dir")
    return map_words(values[0], [](std::string_view word) { return parent_of(word) + '/'; });
  if (name == "wildcard")
    return map_words(values[0], [&](std::string_view word) {
      return text::join(host_.wildcard(std::string(word)), " ");
    });
  if (name != "call") return {kAnyText};
  for (size_t i = 1; i < values.size(); ++i)
    set(std::to_string(i), text::replace_all(values[i], "$", "$$"));
  return reference(text::trim(values[0]));
}

std::string Makefile::default_goal() {
  const std::string chosen(text::trim(expand("$(.DEFAULT_GOAL)")));
  return chosen.empty() ? first_ : chosen;
}

std::optional<Makefile::Target> Makefile::find(const std::string& name) const {
  const auto named = targets_.find(name);
  if (named != targets_.end() && !named->second.recipe.empty()) return named->second;
  workspace_.spend(targets_.size() / 32);
  for (const auto& [pattern, rule] : targets_) {
    const auto stem = text::contains(pattern, "%") && !rule.recipe.empty() ? stem_of(pattern, name)
                                                                           : std::nullopt;
    if (!stem) continue;
    Target target = named == targets_.end() ? Target() : named->second;
    target.recipe = rule.recipe;
    for (const std::string& needed : rule.prerequisites)
      target.prerequisites.insert(target.prerequisites.begin(),
                                  text::replace_all(needed, "%", *stem));
    return target;
  }
  return named == targets_.end() ? std::nullopt : std::optional(named->second);
}

}  // namespace policy
