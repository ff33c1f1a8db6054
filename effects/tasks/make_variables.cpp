#include "effects/tasks/make_variables.hpp"

#include <algorithm>

#include "effects/files/scoped.hpp"
#include "effects/shell/scope.hpp"
#include "shell/parse.hpp"
#include "text/strings.hpp"

namespace effects {
namespace {

using Texts = MakeVariables::Texts;

constexpr int kDeepestExpansion = 32;
constexpr size_t kMostValues = 16;

void add_new(Texts& texts, std::string text) {
  if (text.size() > shell::kMaxSourceBytes) throw TooComplex{"a Makefile's text grows past 4 MiB"};
  if (std::ranges::count(texts, text) == 0) texts.push_back(std::move(text));
}

std::string with_pattern_replaced(std::string_view from, std::string_view to,
                                  std::string_view words) {
  std::string changed;
  for (const std::string_view word : text::split(words)) {
    const auto stem = stem_of(from, word);
    const size_t percent = to.find('%');
    changed += changed.empty() ? "" : " ";
    changed += !stem                               ? std::string(word)
               : percent == std::string_view::npos ? std::string(to)
                                                   : std::string(to).replace(percent, 1, *stem);
    if (changed.size() > shell::kMaxSourceBytes) break;
  }
  return changed;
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
  Definition& definition = definitions[name];
  definition.texts = {text::replace_all(plain_text, "$", "$$")};
  definition.may_be_unset = false;
}

MakeVariables::Definition& MakeVariables::definition_of(const std::string& name) {
  const auto inherited =
      definitions[name].texts.empty() ? inherited_value(forecast_.facts, name) : std::nullopt;
  if (inherited) set(name, inherited->text);
  return definitions[name];
}

void MakeVariables::assign(const std::string& name, char operation, std::string_view value,
                           bool sure) {
  Texts texts{std::string(value)};
  if (operation == '!') texts = {"$(shell " + texts[0] + ')'};
  if (text::contains(":!+", operation)) {
    // What += adds is expanded now or when it is used, as the variable was first assigned.
    for (const std::string& now :
         expansions(operation == '+' ? value : std::exchange(texts, {})[0]))
      add_new(texts, text::replace_all(now, "$", "$$"));
  }
  Definition& definition = definition_of(name);
  if (definition.overrides || (operation == '?' && !definition.may_be_unset)) return;
  if (operation == '+') {
    if (definition.texts.empty() || definition.may_be_unset) add_new(definition.texts, "");
    for (std::string& old : definition.texts)
      old = std::string(text::trim(old.append(" ").append(text::join(texts, " "))));
  } else {
    if (sure && operation != '?') definition.texts.clear();
    for (std::string& text : texts) add_new(definition.texts, std::move(text));
  }
  definition.may_be_unset = definition.may_be_unset && !sure;
  for (const std::string& text : definition.texts) forecast_.budget.spend(1 + text.size() / 1024);
}

Texts MakeVariables::expansions(std::string_view text) {
  const Scoped<int> nested(depth_, depth_ + 1);
  if (depth_ > kDeepestExpansion) return {{kAnyText}};
  Texts results{""};
  while (!text.empty()) {
    const size_t dollar = std::min(text.find('$'), text.size());
    const char first = dollar + 1 < text.size() ? text[dollar + 1] : '\0';
    const std::string_view after = text.substr(std::min(dollar + 2, text.size()));
    const bool long_name = first == '(' || first == '{';
    const size_t length =
        long_name ? std::min(find_outside(after, first == '(' ? ")" : "}"), after.size()) : 0;
    Texts values = first == '\0'  ? Texts{""}
                   : first == '$' ? Texts{"$"}
                                  : reference(long_name ? after.substr(0, length)
                                                        : text.substr(dollar + 1, 1));
    // Flags would soon have too many combinations, so further values stand side by side.
    if (results.size() * values.size() > kMostValues) values = {text::join(values, " ")};
    for (const std::string& start : std::exchange(results, {})) {
      for (const std::string& value : values)
        add_new(results, std::string(start).append(text.substr(0, dollar)).append(value));
    }
    forecast_.budget.spend(1 + results.size() * results[0].size() / 4096);
    text = after.substr(std::min(after.size(), long_name ? length + 1 : 0));
  }
  return results;
}

std::string MakeVariables::expand(std::string_view text) {
  return text::join(expansions(text), " ");
}

std::string MakeVariables::possible_names(std::string_view text) {
  const Scoped<bool> guessing(guesses_, true);
  return expand(text);
}

Texts MakeVariables::files_matching(std::string_view patterns) {
  Texts files;
  for (const std::string_view pattern : text::split(patterns))
    std::ranges::move(Value{std::string(pattern)}.known()
                          ? forecast_.files.glob(std::string(pattern), folder_)
                          : Texts{std::string(pattern)},
                      std::back_inserter(files));
  return files;
}

Texts MakeVariables::values_of(const std::string& name) {
  const bool is_part_of_path = name.size() == 2 && !text::is_word(name[0]);
  if (!Value{name}.known() || is_part_of_path) return {{kAnyText}};
  const Definition definition = definition_of(name);
  // A secret stands as the shell's variable of that name, whose uses are followed.
  if (!definition.texts.empty() && is_secret_variable(name)) return {"${" + name + '}'};
  Texts values;
  for (const std::string& text : definition.texts) {
    for (std::string& value : expansions(text)) add_new(values, std::move(value));
  }
  if (definition.may_be_unset)
    add_new(values, evaluates_ && values.empty() ? std::string{kAnyText} : "");
  return values;
}

Texts MakeVariables::reference(std::string_view inside) {
  const size_t mark = find_outside(inside, " \t:");
  const std::string name = expand(inside.substr(0, mark));
  if (mark == std::string_view::npos) return values_of(name);
  const std::string rest = expand(inside.substr(mark + 1));
  if (const size_t equals = rest.find('='); inside[mark] == ':' && equals != std::string::npos) {
    const std::string percent = text::contains(rest, '%') ? "" : "%";
    return {with_pattern_replaced(percent + rest.substr(0, equals),
                                  percent + rest.substr(equals + 1),
                                  text::join(values_of(name), " "))};
  }
  if (const auto parts = text::split(rest, ","); name == "patsubst" && parts.size() == 3)
    return {with_pattern_replaced(text::trim(parts[0]), text::trim(parts[1]), parts[2])};
  if (name == "wildcard") return {text::join(files_matching(rest), " ")};
  if (text::one_of(name, "info warning error")) return {""};
  for (const std::string& command : name == "shell" ? expansions(inside.substr(mark + 1)) : Texts())
    run_(command);
  // The text of a macro may run commands too.
  if (name == "call") values_of(std::string(text::trim(rest.substr(0, rest.find(',')))));
  if (name == "eval" || name == "file") evaluates_ = true;
  const std::string_view assigned =
      name == "eval" && text::contains(rest, '=')
          ? text::trim(std::string_view(rest).substr(0, rest.find('=')), " \t:?+")
          : "";
  if (!assigned.empty()) add_new(definitions[std::string(assigned)].texts, {kAnyText});
  std::string result = name == "eval" ? "" : std::string{kAnyText};
  for (const std::string_view word :
       text::split(guesses_ && name != "shell" ? std::string_view(rest) : "", " \t,"))
    result.append(" ").append(word) += kAnyText;
  return {result};
}

}  // namespace effects
