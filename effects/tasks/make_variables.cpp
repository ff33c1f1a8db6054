#include "effects/tasks/make_variables.hpp"

#include <algorithm>
#include <set>

#include "effects/files/scoped.hpp"
#include "effects/shell/scope.hpp"
#include "os/path.hpp"
#include "shell/parse.hpp"
#include "text/pattern.hpp"
#include "text/strings.hpp"

namespace effects {
namespace {

constexpr int kDeepestExpansion = 32;
constexpr size_t kMostValues = 16;
constexpr size_t kMostCombinations = 16;

void check_length(size_t bytes) {
  if (bytes > shell::kMaxSourceBytes) throw TooComplex{"a Makefile's text grows past 4 MiB"};
}

void add_new(std::vector<std::string>& texts, std::string text) {
  if (std::ranges::count(texts, text) == 0) texts.push_back(std::move(text));
}

// A word that is changed to nothing is left out.
template <typename Change>
std::string map_words(std::string_view words, Change change) {
  std::string changed;
  for (const std::string_view word : text::split(words)) {
    const std::string result(change(word));
    changed.append(changed.empty() || result.empty() ? "" : " ").append(result);
    check_length(changed.size());
  }
  return changed;
}

std::string substitute_pattern(std::string_view from, std::string_view to, std::string_view words) {
  return map_words(words, [&](std::string_view word) {
    const auto stem = stem_of(from, word);
    return stem ? bounded_replace(to, "%", *stem) : std::string(word);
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

// The functions that choose some of their text. `values` has at least three.
std::optional<std::string> choose_text(std::string_view name,
                                       const std::vector<std::string>& values) {
  const auto is_filled = [](const std::string& value) { return !text::trim(value).empty(); };
  const auto first = std::ranges::find_if(values, is_filled);
  const auto words = text::split(values[0]);
  const std::string unknown{kAnyText};
  if (name == "or")
    return first == values.end() ? "" : first->starts_with(kAnyText) ? unknown : *first;
  if (name == "firstword") return words.empty() ? "" : std::string(words.front());
  if (name == "lastword") return words.empty() ? "" : std::string(words.back());
  if (const auto number = text::parse_number(values[0]);
      name == "word" && number && Value{values[1]}.known()) {
    const auto all = text::split(values[1]);
    return *number >= 1 && *number <= static_cast<double>(all.size())
               ? std::string(all[static_cast<size_t>(*number) - 1])
               : "";
  }
  if (name == "findstring" && Value{values[0] + values[1]}.known())
    return text::contains(values[1], values[0]) ? values[0] : "";
  return std::nullopt;
}

// The functions that change each word.
std::optional<std::string> change_text(std::string_view name,
                                       const std::vector<std::string>& values) {
  if (name == "strip") return map_words(values[0], std::identity());
  if (text::one_of(name, "filter filter-out"))
    return filtered(values[0], values[1], name == "filter");
  if (name == "subst" && !values[0].empty())
    return bounded_replace(values[2], values[0], values[1]);
  if (name == "patsubst") return substitute_pattern(values[0], values[1], values[2]);
  if (name == "addprefix") return substitute_pattern("%", values[0] + '%', values[1]);
  if (name == "addsuffix") return substitute_pattern("%", '%' + values[0], values[1]);
  if (name == "notdir") return map_words(values[0], os::base_name);
  if (name == "basename") return map_words(values[0], without_suffix);
  if (name == "dir")
    return map_words(values[0], [](std::string_view word) { return os::parent_of(word) + '/'; });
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

std::string bounded_replace(std::string_view text, std::string_view from, std::string_view to) {
  const size_t removed = text.size() - text::replace_all(text, from, "").size();
  check_length(removed / from.size() * to.size());
  return text::replace_all(text, from, to);
}

void MakeVariables::set(const std::string& name, std::string_view plain_text) {
  definitions[name].texts = {text::replace_all(plain_text, "$", "$$")};
}

MakeVariables::Definition& MakeVariables::definition_of(const std::string& name) {
  Definition& definition = definitions[name];
  if (!definition.texts.empty()) return definition;
  if (const auto inherited = inherited_value(forecast_.facts, name)) set(name, inherited->text);
  return definition;
}

void MakeVariables::assign(const std::string& name, char operation, std::string_view value,
                           bool sure) {
  const size_t doubts = doubts_;
  const bool immediate = operation == ':' || operation == '!';
  std::vector<std::string> texts = immediate ? expansions(value) : std::vector{std::string(value)};
  for (std::string& text : texts) {
    if (immediate) text = text::replace_all(operation == '!' ? host_.shell(text) : text, "$", "$$");
  }
  Definition& definition = definition_of(name);
  const bool defined = !definition.texts.empty();
  if (definition.overrides || (operation == '?' && defined && !definition.may_be_unset)) return;
  if (operation == '+' && defined) return append(definition, value, sure);
  if (sure && operation == '?') confirm(name);
  if (sure && operation != '?') definition = {.exported = definition.exported};
  if (!sure && !defined)
    definition = {.texts = {""}, .may_be_unset = true, .exported = definition.exported};
  definition.texts.insert(definition.texts.begin(), texts.begin(), texts.end());
  if (definition.texts.size() > kMostValues) {
    definition.texts = {{kAnyText}};
    definition.may_be_unset = false;
  }
  (immediate ? definition.immediate : definition.deferred) = true;
  definition.doubtful = definition.doubtful || doubts_ > doubts || operation == '!';
}

void MakeVariables::confirm(const std::string& name) {
  Definition& definition = definitions[name];
  if (std::exchange(definition.may_be_unset, false)) definition.texts.pop_back();
}

// Flags would soon have too many values, so under a condition only the last stays as it was.
void MakeVariables::append(Definition& definition, std::string_view value, bool sure) {
  const size_t doubts = doubts_;
  std::vector<std::string> added;
  if (definition.immediate) added = expansions(value);
  for (std::string& text : added) text = text::replace_all(text, "$", "$$");
  if (!definition.immediate || definition.deferred || definition.may_be_unset)
    add_new(added, std::string(value));
  const std::string words = text::join(added, " ");
  std::vector<std::string>& texts = definition.texts;
  definition.doubtful =
      definition.doubtful || doubts_ > doubts || added.size() > 1 || (!sure && texts.size() > 1);
  definition.deferred = definition.deferred || definition.may_be_unset;
  definition.may_be_unset = definition.may_be_unset && !sure;
  if (!sure && texts.size() < kMostValues / 4) texts.push_back(texts.back());
  for (std::string& text : std::span(texts).first(texts.size() - (sure ? 0 : 1))) {
    text.append(text.empty() || words.empty() ? "" : " ").append(words);
    forecast_.budget.spend(1 + words.size() / 1024);
  }
}

size_t MakeVariables::choose(const std::string& name, size_t count) {
  if (count == 1) return 0;
  offered_[name] = count;
  const auto chosen = chosen_.find(name);
  return chosen == chosen_.end() ? 0 : std::min(chosen->second, count - 1);
}

std::string MakeVariables::first_expansion(std::string_view text) {
  const Scoped<Choices> chosen(chosen_, {});
  const Scoped<Choices> offered(offered_, {});
  return substitute(text);
}

std::vector<std::string> MakeVariables::expansions(std::string_view text) {
  std::vector<std::string> results;
  std::vector<Choices> rounds(1);
  std::set<std::string> tried;
  for (size_t round = 0; round < rounds.size(); ++round) {
    const Scoped<Choices> chosen(chosen_, rounds[round]);
    const Scoped<Choices> offered(offered_, {});
    add_new(results, substitute(text));
    for (const auto& [name, count] : offered_) {
      const bool is_new = tried.insert(name).second;
      for (size_t index = 1; index < count && !chosen_.contains(name); ++index) {
        Choices next = chosen_;
        next[name] = index;
        forecast_.budget.spend(1 + rounds.size() / 16);
        if (std::ranges::count(rounds, next) > 0) continue;
        const bool room = is_new || rounds.size() < kMostCombinations;
        if (room) rounds.push_back(std::move(next));
        doubts_ += room ? 0 : 1;
      }
    }
  }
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
    forecast_.budget.spend(1 + result.size() / 4096);
    check_length(result.size());
  }
  return result.append(text);
}

std::string MakeVariables::value_of(const std::string& name) {
  if (text::matches("[@*<^?+|][DF]", name)) {
    const std::string paths = value_of(name.substr(0, 1));
    return name[1] == 'D' ? map_words(paths, os::parent_of) : map_words(paths, os::base_name);
  }
  if (!Value{name}.known()) return {kAnyText};
  const Definition& definition = definition_of(name);
  if (definition.texts.empty()) return "";
  const std::string text = definition.texts[choose(name, definition.texts.size())];
  const bool secret = !text.empty() && is_secret_variable(name);
  doubts_ += definition.doubtful || secret ? 1 : 0;
  const std::string value = substitute(text);
  // A secret stands as the shell's variable of that name, whose uses are followed.
  return secret ? "${" + name + '}' : value;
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
    if (name == "foreach" && arguments.size() == 3) return for_each(arguments);
    return name == "if" ? branch_of(arguments) : call_function(name, arguments);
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
    forecast_.budget.spend(1 + arguments[2].size() / 256);
    set(name, word);
    return substitute(arguments[2]);
  });
  definitions[name] = outer;
  return result;
}

std::string MakeVariables::branch_of(const std::vector<std::string_view>& arguments) {
  const size_t doubts = doubts_;
  const Value condition{substitute(arguments[0])};
  const bool undecided = doubts_ > doubts || !condition.known();
  const size_t branch = undecided ? 1 + choose("if " + std::string(arguments[0]), 2)
                        : text::trim(condition.text).empty() ? 2
                                                             : 1;
  return branch < arguments.size() ? substitute(arguments[branch]) : "";
}

std::vector<std::string> MakeVariables::files_matching(const std::string& pattern) {
  return forecast_.files.glob(pattern, host_.folder);
}

std::string MakeVariables::paths_of(std::string_view function, std::string_view words) {
  return map_words(words, [&](std::string_view word) {
    std::string name(word);
    if (!Value{name}.known()) return name;
    if (function == "wildcard") return text::join(files_matching(name), " ");
    if (function == "abspath") return os::normal_path(host_.folder, name);
    const std::string real =
        forecast_.files.resolve(os::join_path(host_.folder, name)).value_or("");
    return forecast_.files.exists(real) ? real : "";
  });
}

std::string MakeVariables::call_function(std::string_view name,
                                         const std::vector<std::string_view>& arguments) {
  std::vector<std::string> values(std::max<size_t>(arguments.size(), 3));
  std::ranges::transform(arguments, values.begin(),
                         [&](std::string_view argument) { return substitute(argument); });
  // What a command prints is known only if it succeeds.
  doubts_ += name == "shell" ? 1 : 0;
  forecast_.budget.spend((values[0].size() / 16 + 1) * (values[1].size() + values[2].size()) /
                         4096);
  if (name == "shell") return host_.shell(values[0]);
  if (name == "eval") host_.evaluate(values[0]);
  if (text::one_of(name, "eval info warning error")) return "";
  if (auto result = choose_text(name, values)) return std::move(*result);
  if (auto result = change_text(name, values)) return std::move(*result);
  if (text::one_of(name, "wildcard abspath realpath")) return paths_of(name, values[0]);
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

}  // namespace effects
