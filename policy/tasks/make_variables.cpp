#include "policy/tasks/make_variables.hpp"

#include <algorithm>
#include <set>

#include "policy/command/scope.hpp"
#include "policy/inspector.hpp"
#include "policy/path.hpp"
#include "policy/pattern.hpp"
#include "text/strings.hpp"

namespace policy {
namespace {

constexpr int kDeepestExpansion = 32;
constexpr size_t kMostValues = 16;
constexpr size_t kMostExpansions = 64;

void add_new(std::vector<std::string>& texts, std::string text) {
  if (std::ranges::count(texts, text) == 0) texts.push_back(std::move(text));
}

// A word that is changed to nothing is left out.
template <typename Change>
std::string map_words(std::string_view words, Change change) {
  std::vector<std::string> changed;
  for (const std::string_view word : text::split(words)) {
    if (std::string result(change(word)); !result.empty()) changed.push_back(std::move(result));
  }
  return text::join(changed, " ");
}

std::string substitute_pattern(std::string_view from, std::string_view to, std::string_view words) {
  return map_words(words, [&](std::string_view word) {
    const auto stem = stem_of(from, word);
    return stem ? text::replace_all(to, "%", *stem) : std::string(word);
  });
}

// A word that may or may not match is kept.
std::string filtered(const std::string& patterns, std::string_view words, bool keep_matching) {
  if (!Value{patterns}.known()) return {kAnyText};
  const auto all = text::split(patterns);
  return map_words(words, [&](std::string_view word) {
    const bool matching = std::ranges::any_of(
        all, [&](std::string_view pattern) { return stem_of(pattern, word).has_value(); });
    return matching == keep_matching || !Value{std::string(word)}.known() ? word : "";
  });
}

std::string without_suffix(std::string_view word) {
  const size_t dot = word.find_last_of("./");
  return std::string(dot != std::string_view::npos && word[dot] == '.' ? word.substr(0, dot)
                                                                       : word);
}

// The functions that choose by whether text is empty. `values` has at least three.
std::optional<std::string> choose_text(std::string_view name,
                                       const std::vector<std::string>& values) {
  const auto is_filled = [](const std::string& value) { return !text::trim(value).empty(); };
  const auto first = std::ranges::find_if(values, is_filled);
  const auto words = text::split(values[0]);
  const std::string unknown{kAnyText};
  if (name == "or")
    return first == values.end() ? "" : first->starts_with(kAnyText) ? unknown : *first;
  if (name == "if")
    return Value{values[0]}.known() ? values[is_filled(values[0]) ? 1 : 2] : unknown;
  if (name == "firstword") return words.empty() ? "" : std::string(words.front());
  if (name == "lastword") return words.empty() ? "" : std::string(words.back());
  if (name == "findstring" && Value{values[0] + values[1]}.known())
    return text::contains(values[1], values[0]) ? values[0] : "";
  return std::nullopt;
}

// The functions that change each word.
std::optional<std::string> change_text(std::string_view name,
                                       const std::vector<std::string>& values) {
  if (text::one_of(name, "strip abspath realpath")) return map_words(values[0], std::identity());
  if (text::one_of(name, "filter filter-out"))
    return filtered(values[0], values[1], name == "filter");
  if (name == "subst" && !values[0].empty())
    return text::replace_all(values[2], values[0], values[1]);
  if (name == "patsubst") return substitute_pattern(values[0], values[1], values[2]);
  if (name == "addprefix") return substitute_pattern("%", values[0] + '%', values[1]);
  if (name == "addsuffix") return substitute_pattern("%", '%' + values[0], values[1]);
  if (name == "notdir") return map_words(values[0], base_name);
  if (name == "basename") return map_words(values[0], without_suffix);
  if (name == "dir")
    return map_words(values[0], [](std::string_view word) { return parent_of(word) + '/'; });
  if (name != "sort") return std::nullopt;
  const auto words = text::split(values[0]);
  const std::set<std::string_view> sorted(words.begin(), words.end());
  return text::join(std::vector<std::string>(sorted.begin(), sorted.end()), " ");
}

}  // namespace

size_t find_outside(std::string_view text, std::string_view marks) {
  int depth = 0;
  for (size_t i = 0; i < text.size(); ++i) {
    if (depth == 0 && text::contains(marks, text[i])) return i;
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

void MakeVariables::set(const std::string& name, std::string_view plain_text) {
  definitions[name].texts = {text::replace_all(plain_text, "$", "$$")};
}

// A secret stands as the shell's variable of that name, whose uses are followed.
void MakeVariables::set_unseen(const std::string& name) {
  if (definitions[name].overrides) return;
  set(name, is_secret_variable(name) ? "${" + name + '}' : std::string{kAnyText});
  definitions[name].doubtful = true;
}

void MakeVariables::assign(const std::string& name, char operation, std::string_view value,
                           bool sure) {
  const size_t doubts = doubts_;
  const bool immediate = operation == ':' || operation == '!';
  std::vector<std::string> texts = immediate ? expansions(value) : std::vector{std::string(value)};
  for (std::string& text : texts) {
    if (immediate) text = text::replace_all(operation == '!' ? host_.shell(text) : text, "$", "$$");
  }
  Definition& definition = definitions[name];
  const bool adds = operation == '?' || operation == '+';
  if (adds && definition.texts.empty() && workspace_.facts().is_in_environment(name))
    set_unseen(name);
  const bool defined = !definition.texts.empty();
  if (definition.overrides || (operation == '?' && defined && !definition.doubtful)) return;
  if (operation == '+' && defined) {
    append(definition, value);
    definition.doubtful = definition.doubtful || !sure || doubts_ > doubts;
    return;
  }
  if (sure && !adds) definition = {.exported = definition.exported};
  for (std::string& text : texts) add_new(definition.texts, std::move(text));
  if (definition.texts.size() > kMostValues) definition.texts = {{kAnyText}};
  (immediate ? definition.immediate : definition.deferred) = true;
  definition.doubtful = definition.doubtful || (!sure && !defined) || doubts_ > doubts;
}

// Under a condition the words are added all the same, since flags would soon have too many values.
void MakeVariables::append(Definition& definition, std::string_view value) {
  std::vector<std::string> added;
  if (definition.immediate) added = expansions(value);
  for (std::string& text : added) text = text::replace_all(text, "$", "$$");
  if (!definition.immediate || definition.deferred || definition.doubtful)
    add_new(added, std::string(value));
  definition.doubtful = definition.doubtful || added.size() > 1;
  const std::string words = text::join(added, " ");
  for (std::string& text : definition.texts) {
    if (!text.empty() && !words.empty()) text += ' ';
    text += words;
    workspace_.spend(1 + words.size() / 1024);
  }
}

std::vector<std::string> MakeVariables::expansions(std::string_view text) {
  const Scoped<std::vector<Choice>> own(choices_, {});
  std::vector<std::string> results;
  for (size_t round = 0; round < kMostExpansions; ++round) {
    add_new(results, substitute(text));
    while (!choices_.empty() && ++choices_.back().index == choices_.back().count)
      choices_.pop_back();
    if (choices_.empty()) return results;
  }
  add_new(results, {kAnyText});
  return results;
}

std::optional<std::string> MakeVariables::exact(std::string_view text) {
  const size_t before = doubts_;
  auto results = expansions(text);
  if (doubts_ > before || results.size() > 1 || !Value{results[0]}.known()) return std::nullopt;
  return std::move(results[0]);
}

std::string MakeVariables::expand(std::string_view text) {
  return text::join(expansions(text), " ");
}

std::string MakeVariables::substitute(std::string_view text) {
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

std::string MakeVariables::value_of(const std::string& name) {
  if (matches("[@*<^?+|][DF]", name)) {
    const std::string paths = value_of(name.substr(0, 1));
    return name[1] == 'D' ? map_words(paths, parent_of) : map_words(paths, base_name);
  }
  if (!Value{name}.known()) return {kAnyText};
  const std::vector<std::string>& texts = definitions[name].texts;
  if (texts.empty() && workspace_.facts().is_in_environment(name)) set_unseen(name);
  if (texts.empty()) return "";
  doubts_ += definitions[name].doubtful ? 1 : 0;
  const auto chosen = std::ranges::find(choices_, name, &Choice::name);
  const size_t index = chosen == choices_.end() ? 0 : std::min(chosen->index, texts.size() - 1);
  if (chosen == choices_.end() && texts.size() > 1) choices_.push_back({name, 0, texts.size()});
  return substitute(std::string(texts[index]));
}

std::string MakeVariables::reference(std::string_view inside) {
  if (const size_t space = find_outside(inside, " \t:");
      space != std::string_view::npos && inside[space] != ':') {
    const std::string_view name = inside.substr(0, space);
    const size_t most = text::one_of(name, "shell eval")                  ? 1
                        : text::one_of(name, "if foreach subst patsubst") ? 3
                        : text::one_of(name, "addprefix addsuffix")       ? 2
                                                                          : inside.size();
    std::vector<std::string_view> arguments;
    std::string_view rest =
        inside.substr(std::min(inside.find_first_not_of(" \t", space), inside.size()));
    for (size_t comma = 0;
         arguments.size() + 1 < most && (comma = find_outside(rest, ",")) != std::string_view::npos;
         rest.remove_prefix(comma + 1)) {
      arguments.push_back(rest.substr(0, comma));
    }
    arguments.push_back(rest);
    return name == "foreach" && arguments.size() == 3 ? for_each(arguments)
                                                      : call_function(name, arguments);
  }
  const std::string name = substitute(inside);
  const size_t colon = name.find(':');
  const size_t equals = name.find('=', colon);
  std::string value = value_of(name.substr(0, colon));
  if (equals == std::string::npos) return value;
  const std::string percent = text::contains(name, "%") ? "" : "%";
  return substitute_pattern(percent + name.substr(colon + 1, equals - colon - 1),
                            percent + name.substr(equals + 1), value);
}

std::string MakeVariables::for_each(const std::vector<std::string_view>& arguments) {
  const std::string name(text::trim(substitute(arguments[0])));
  const std::string words = substitute(arguments[1]);
  const Definition outer = definitions[name];
  std::string result = map_words(words, [&](std::string_view word) {
    workspace_.spend(1 + arguments[2].size() / 256);
    set(name, word);
    return substitute(arguments[2]);
  });
  definitions[name] = outer;
  return result;
}

std::string MakeVariables::call_function(std::string_view name,
                                         const std::vector<std::string_view>& arguments) {
  std::vector<std::string> values(std::max<size_t>(arguments.size(), 3));
  const size_t doubts = doubts_;
  values[0] = substitute(arguments[0]);
  const bool chooses_blindly = doubts_ > doubts && text::one_of(name, "if or");
  for (size_t i = 1; i < arguments.size(); ++i) values[i] = substitute(arguments[i]);
  if (chooses_blindly) return {kAnyText};
  workspace_.spend((values[0].size() / 16 + 1) * (values[1].size() + values[2].size()) / 4096);
  if (name == "shell") return host_.shell(values[0]);
  if (name == "eval") host_.evaluate(values[0]);
  if (text::one_of(name, "eval info warning error")) return "";
  if (auto result = choose_text(name, values)) return std::move(*result);
  if (auto result = change_text(name, values)) return std::move(*result);
  if (name == "wildcard")
    return map_words(values[0], [&](std::string_view word) {
      const std::string pattern(word);
      return Value{pattern}.known() ? text::join(host_.wildcard(pattern), " ") : pattern;
    });
  if (name != "call") return {kAnyText};
  std::vector<Definition> outer;
  for (size_t i = 1; i < values.size(); ++i) {
    outer.push_back(definitions[std::to_string(i)]);
    set(std::to_string(i), values[i]);
  }
  std::string result = value_of(std::string(text::trim(values[0])));
  for (size_t i = 1; i < values.size(); ++i) definitions[std::to_string(i)] = outer[i - 1];
  return result;
}

}  // namespace policy
