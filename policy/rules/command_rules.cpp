#include "policy/rules/command_rules.hpp"

#include <algorithm>

#include "effects/catalogue.hpp"
#include "effects/task_names.hpp"
#include "os/path.hpp"
#include "policy/rules/rulebook.hpp"
#include "text/pattern.hpp"
#include "text/strings.hpp"

namespace policy {
namespace {

// A rule that stops a call goes by the program's name wherever it lies. One that loosens must name
// the very path, or a name that PATH finds.
bool names_program(const Rule& rule, std::string_view pattern, const effects::Invocation& call,
                   std::string_view typed) {
  if (rule.level != Class::routine)
    return text::matches_any(os::base_name(pattern), call.program, "|", text::Case::folded);
  if (!text::contains(pattern, "/"))
    return !text::contains(typed, "/") && text::matches_any(pattern, call.program, "|");
  return !text::contains(typed, "..") &&
         text::matches(os::normal_path("/.", pattern), os::normal_path("/.", typed)) &&
         pattern.starts_with('/') == typed.starts_with('/');
}

bool matches_words(std::span<const std::string_view> patterns,
                   std::span<const effects::Positional> words, bool strict) {
  for (; !patterns.empty() && !words.empty(); words = words.subspan(1)) {
    const std::string_view word = words[0].text;
    if (text::matches_any(patterns[0], word, "|",
                          strict ? text::Case::exact : text::Case::folded) &&
        matches_words(patterns.subspan(1), words.subspan(1), strict)) {
      return true;
    }
    if (strict || !(words[0].doubtful || word.starts_with('+'))) return false;
  }
  return patterns.empty();
}

// A word such as -rf may also stand for -r and -f.
bool has_option(const Rule& rule, const effects::Invocation& call, std::string_view word) {
  const auto has = [&](std::string_view name) {
    return rule.level == Class::routine ? call.surely_has(name) : call.has(name);
  };
  return has(word) || (word.size() > 2 && !is_built_in(rule) &&
                       std::ranges::all_of(word.substr(1), [&](char letter) {
                         return text::is_alpha(letter) && has(std::string{'-', letter});
                       }));
}

bool matches_command(const Rule& rule, std::string_view command, const effects::Invocation& call,
                     std::string_view typed) {
  if (!names_program(rule, text::take_piece(command), call, typed)) return false;
  std::vector<std::string_view> patterns;
  for (std::string_view word; !(word = text::take_piece(command)).empty();) {
    if (word[0] != '-') {
      patterns.push_back(word);
    } else if (!has_option(rule, call, word)) {
      return false;
    }
  }
  const std::span<const effects::Positional> words(call.positionals);
  return matches_words(patterns, words.first(std::min<size_t>(words.size(), 32)),
                       rule.level == Class::routine);
}

}  // namespace

bool rule_matches(const Rule& rule, const effects::Invocation& call, const effects::Values& words) {
  bool named = false;
  for (std::string_view rest = rule.commands, command;
       !named && !(command = text::take_piece(rest, "\n")).empty();) {
    named = matches_command(rule, command, call, words[0].text);
  }
  const bool loosens = rule.level == Class::routine;
  if (!named ||
      (!rule.with.empty() && !(loosens ? call.surely_has(rule.with) : call.has(rule.with))))
    return false;
  if (!rule.without.empty() && (loosens ? call.has(rule.without) : call.surely_has(rule.without)))
    return false;
  const auto fits = [&](const effects::Value& word) {
    return text::matches_any(rule.arguments, std::string_view(word.text).substr(0, 4096), "\n",
                             text::Case::folded);
  };
  // A value is an argument however it is joined to its option, as in -sXDELETE.
  const auto value_fits = [&](const effects::Option& option) {
    return option.value && (fits(*option.value) || fits({option.name + option.value->text}));
  };
  return rule.arguments.empty() || std::any_of(words.begin() + 1, words.end(), fits) ||
         (!loosens && std::ranges::any_of(call.options, value_fits));
}

bool sounds_consequential(const effects::Invocation& invocation, const effects::Values& words) {
  if (effects::is_listed(effects::List::service_clients, invocation.program) ||
      effects::is_listed(effects::List::deploy_tools, invocation.program))
    return true;
  // A wrapper's command is looked at by itself, and a test may be named after anything.
  if (is_one_of(invocation.rest_role, effects::Role::run, effects::Role::line) ||
      invocation.does(effects::Trait::builds))
    return false;
  return std::ranges::any_of(
      std::span(words).first(std::min<size_t>(words.size(), 8)), [&](const effects::Value& word) {
        const std::string name(
            os::base_name(word.text.substr(0, std::min<size_t>(word.text.find('='), 256))));
        const bool runs =
            word == words[0] || (!invocation.rest.empty() && word == invocation.rest[0]);
        return (runs || !text::contains(name, '.')) &&
               !text::contains_any(text::lower(word.text.substr(0, 256)), "test spec") &&
               effects::has_word_from(effects::List::consequential_words, name);
      });
}

}  // namespace policy
