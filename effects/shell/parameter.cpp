// $name and ${name...}.
#include <algorithm>

#include "effects/shell/expansion.hpp"
#include "effects/shell/printing.hpp"
#include "text/pattern.hpp"
#include "text/strings.hpp"

namespace effects {
namespace {

constexpr size_t kLongestTrimmed = 512;

// ${x#p}, ${x##p}, ${x%p} and ${x%%p}.
Value trimmed(const Value& value, std::string_view operation, const Value& pattern) {
  const bool from_end = operation[0] == '%';
  const size_t hole = value.text.find(kAnyPath);
  if (hole != std::string::npos && operation == "%" && !value.opaque() &&
      pattern.text.starts_with('.')) {
    // From a name without a dot, "%.*" cuts back to one in the folder's path, as in "../src".
    const size_t dot = value.text.rfind('.');
    if (!text::has_wildcard(pattern.text) || dot > hole || (dot == 0 && value.text[1] == '/'))
      return value.with_text(value.text.substr(0, hole + 1));
  }
  // `matches` lets a class such as [:alpha:] stand for any character, which is too wide here.
  if (!value.known() || !pattern.known() || text::contains(pattern.text, "[:") ||
      value.text.size() + pattern.text.size() > kLongestTrimmed) {
    return unknown_value(value.taint);
  }
  const std::string_view text = value.text;
  for (size_t step = 0; step <= text.size(); ++step) {
    const size_t length = operation.size() == 2 ? text.size() - step : step;
    if (!text::matches(pattern.text,
                       from_end ? text.substr(text.size() - length) : text.substr(0, length)))
      continue;
    return value.with_text(
        std::string(from_end ? text.substr(0, text.size() - length) : text.substr(length)));
  }
  return value;
}

// ${x/a/b} and ${x//a/b}, where a and b are plain text.
Value replaced(const Value& value, bool all, const Value& operand) {
  const size_t slash = std::min(operand.text.find('/'), operand.text.size());
  const std::string from = operand.text.substr(0, slash);
  const std::string to = operand.text.substr(std::min(slash + 1, operand.text.size()));
  if (!value.known() || !operand.known() || from.empty() ||
      value.text.size() + to.size() > kLongestTrimmed ||
      operand.text.find_first_of("*?[\\#%&'") != std::string::npos) {
    return unknown_value(value.taint);
  }
  if (all) return value.with_text(text::replace_all(value.text, from, to));
  const size_t at = value.text.find(from);
  return at == std::string::npos
             ? value
             : value.with_text(std::string(value.text).replace(at, from.size(), to));
}

// ${x^^} and ${x,,}, and ${x:2} and ${x:2:3} with plain numbers.
Value recast(const Value& value, std::string_view operation, const Value& operand) {
  const auto is_ascii = [](char c) { return c >= ' ' && c <= '~'; };
  if (!std::ranges::all_of(value.text, is_ascii)) return unknown_value(value.taint);
  if (operand.text.empty() && operation == ",,") return value.with_text(text::lower(value.text));
  if (operand.text.empty() && operation == "^^") {
    std::string upper = value.text;
    for (char& c : upper) c = c >= 'a' && c <= 'z' ? static_cast<char>(c - 'a' + 'A') : c;
    return value.with_text(std::move(upper));
  }
  // A leading zero would make the number octal.
  if (operation != ":" || !text::matches_any("[0-9] [0-9]:[0-9] [0-9]:[1-9][0-9]", operand.text))
    return unknown_value(value.taint);
  const auto start = std::min(static_cast<size_t>(operand.text[0] - '0'), value.text.size());
  return value.with_text(value.text.substr(
      start, operand.text.size() > 2 ? std::stoul(operand.text.substr(2)) : std::string::npos));
}

Value from_environment(const std::string& name) {
  return unknown_value({.secret = is_secret_variable(name) ? '$' + name : ""});
}

}  // namespace

// Nothing for a variable that comes from an environment we cannot see.
std::optional<Values> Expander::lookup(const std::string& name) const {
  const Values& arguments = scope_->arguments;
  if (name == "@" || name == "*") return Values(arguments.begin() + 1, arguments.end());
  if (text::all_digits(name)) {
    const size_t index = name.size() < 6 ? std::stoul(name) : arguments.size();
    const auto vague = std::find_if(arguments.begin() + 1, arguments.end(),
                                    [](const Value& v) { return v.text == unknown_value().text; });
    if (vague != arguments.end() && index >= static_cast<size_t>(vague - arguments.begin()))
      return Values{*vague};
    if (index < arguments.size()) return Values{arguments[index]};
    // A loop or `find -exec` hands over one at a time.
    const auto may_be_several = [&](const Value& argument) {
      return !shell_.drift().repeating &&
             (argument.taint.pattern || text::contains(argument.text, kAnyPath));
    };
    return std::ranges::any_of(arguments, may_be_several) ? Values{unknown_value()} : Values();
  }
  if (const Variable* variable = find_variable(scope_, name)) return variable->items;
  if (name == "!") return Values{{{kAnyWord}, {.job = true}}};
  if (name == "PWD") return Values{scope_->cwd};
  if (name == "BASH_SOURCE") return Values{arguments.at(0)};
  if (text::one_of(name,
                   "# ? $ RANDOM SECONDS LINENO UID EUID PPID BASHPID USER LOGNAME HOSTNAME "
                   "OSTYPE PIPESTATUS EPOCHSECONDS")) {
    return Values{{{kAnyWord}}};
  }
  const Places& places = shell_.layout().named;
  if (shell_.plan().remote()) return std::nullopt;
  if (name == "HOME") return Values{{places.home}};
  if (name == "TMPDIR")
    return places.temporary.empty() ? Values() : Values{{places.temporary + '/'}};
  return std::nullopt;
}

// In a project's own script, a default is taken to hold unless the hook's environment has the name.
Values Expander::with_default(const shell::Part& part, std::string_view operation,
                              const std::optional<Values>& stored) {
  Values items = stored.value_or(Values{from_environment(part.text)});
  if (!stored && shell_.in_definition() && operation.back() != '?') {
    const auto inherited = inherited_value(shell_.facts(), part.text);
    items = inherited ? Values{*inherited} : Values();
  }
  const bool absent =
      items.empty() || (operation[0] == ':' && items.size() == 1 && items[0].text.empty());
  const bool unsure = !absent && items[0].text.find_first_not_of(kAnyText) == std::string::npos &&
                      !items[0].text.empty();
  Values fallback = part.quoted ? Values{single(part.words[0])} : fields(part.words[0]);
  if (operation.back() == '+') {
    Taint taint;
    for (const Value& value : fallback) taint.add(value.taint);
    return absent ? Values() : unsure ? Values{unknown_value(taint)} : fallback;
  }
  if (!absent || operation.back() == '?') return absent ? Values{unknown_value()} : items;
  if (operation.back() == '=') scope_ = shell_.assign(scope_, part.text, fallback);
  return fallback;
}

Values Expander::parameter(const shell::Part& part) {
  std::string_view operation = part.operation;
  const auto take = [&](std::string_view prefix) {
    const bool found = operation.starts_with(prefix);
    if (found) operation.remove_prefix(prefix.size());
    return found;
  };
  const bool length = take("length");
  const bool indirect = take("indirect");
  std::optional<Values> stored = lookup(part.text);
  bool many = part.text == "@" || part.text == "*";
  if (take("[]")) {
    const Value index = single(part.words.at(1));
    arithmetic(index);
    many = index.text == "@" || index.text == "*";
    // zsh counts from 1.
    const bool first = index.text == "0" && scope_->dialect == Dialect::bash;
    if (stored && !many && !first && part.text != "PIPESTATUS") stored = Values{unknown_value()};
  }
  // An array's bare name is its first item in bash, and all of them in zsh.
  if (stored && !many && stored->size() > 1 && scope_->dialect != Dialect::zsh) {
    if (scope_->dialect == Dialect::either) stored->front() = unknown_value(joined(*stored).taint);
    stored->resize(1);
  }

  Values items;
  if (text::one_of(operation, ":- - := = :+ + :? ?")) {
    items = with_default(part, operation, stored);
  } else {
    items = stored.value_or(Values{from_environment(part.text)});
    const Value operand = operation.empty() ? Value() : pattern(part.words.at(0));
    if (operation == ":") arithmetic(operand);
    if (operation == "@" && operand.text == "P")
      shell_.plan().opaque(Cause::hidden_command,
                           "${" + part.text + "@P} runs what the variable holds");
    for (Value& item : items) {
      if (operation.empty()) break;
      item = operation[0] == '#' || operation[0] == '%' ? trimmed(item, operation, operand)
             : operation[0] == '/' ? replaced(item, operation.size() == 2, operand)
             : many                ? unknown_value(item.taint)
                                   : recast(item, operation, operand);
    }
  }
  if (length) return {{{kAnyWord}}};
  if (indirect) return {unknown_value({.secret = many ? "" : "${!" + part.text + '}'})};
  return items.empty() && !many ? Values{Value()} : items;
}

}  // namespace effects
