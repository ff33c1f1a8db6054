// Builtins that give variables a value.
#include <algorithm>

#include "effects/shell/builtins.hpp"
#include "text/strings.hpp"

namespace effects {
namespace {

// What one `read` could find, in as many forms as the input has.
Values lines_read(Interpreter& shell, const Value* given) {
  if (given == nullptr) return {unknown_value()};
  const Value input = shell.will().as_list(*given);
  Values lines;
  for (const std::string_view line : text::split(input.text, "\n")) {
    lines.push_back(input.with_text(std::string(text::trim(line))));
    if (lines.size() > 4 || text::contains(line, "\\")) return {unknown_value(input.taint)};
  }
  if (lines.empty()) lines.emplace_back();
  return lines;
}

}  // namespace

Flow declare(Interpreter& shell, const Values& words, Assigned assigned, Scope scope, Io io) {
  const std::string& keyword = words[0].text;
  std::string flags;
  std::vector<std::string> bare;
  for (const Value& word : std::span(words).subspan(1)) {
    const size_t equals = word.text.find('=');
    const Value name{word.text.substr(0, equals)};
    shell.check_subscripts(word);
    if (word.text.starts_with('-')) {
      flags += word.text;
    } else if (!name.known()) {
      shell.plan().opaque(Cause::hidden_command, keyword + " sets variables that are not known");
    } else if (equals == std::string::npos) {
      bare.push_back(name.text);
    } else {
      const bool plain = std::ranges::all_of(name.text, text::is_word);
      assigned.emplace_back(
          name.text.substr(0, name.text.find_first_of("+[")),
          Values{plain ? word.with_text(word.text.substr(equals + 1)) : unknown_value(word.taint)});
    }
  }
  const auto flagged = [&](const char* letters) {
    return flags.find_first_of(letters) != std::string::npos;
  };
  if ((assigned.empty() && bare.empty()) || flagged("p")) {
    shell.plan().remark(Sign::prints_environment, keyword);
    io.print(unknown_value({.secret = "the environment"}));
  }
  if (keyword == "export" ? flagged("f") : flagged("n"))
    shell.plan().opaque(Cause::hidden_command, keyword + ' ' + shown(flags));

  const bool exported = keyword == "export" || flagged("x");
  const bool local = text::one_of(keyword, "local declare typeset") && !flagged("g");
  for (const std::string& name : bare) {
    const Variable* old = find_variable(scope, name);
    assigned.emplace_back(name, keyword == "local" ? Values()
                                : old != nullptr   ? old->items
                                                   : Values{unknown_value()});
  }
  for (auto& [name, items] : assigned) {
    if (flagged("iluA")) items = {unknown_value()};
    scope = shell.assign(scope, name, std::move(items), exported);
    Variable variable = *find_variable(scope, name);
    variable.fixed = variable.fixed || keyword == "readonly" || flagged("riluA");
    scope = with_variable(scope, name, std::move(variable));
    if (local)
      scope = changed(scope, [&, &own = name](ShellState& state) { state.locals.push_back(own); });
  }
  return Flow::either({scope});
}

Flow read_into_variables(Interpreter& shell, const Values& words, const Scope& scope, Io io) {
  std::vector<std::string> names;
  bool by_line = words[0].text == "read";
  for (size_t i = 1; i < words.size(); ++i) {
    const std::string& word = words[i].text;
    shell.check_subscripts(words[i]);
    if (!words[i].known() || (word.starts_with('-') && text::contains(word, "C"))) {
      shell.plan().opaque(Cause::hidden_command, words[0].text + ' ' + shown(word));
    } else if (!word.starts_with('-')) {
      names.push_back(word.substr(0, word.find('[')));
    } else if (word != "-r") {
      const bool takes_value =
          words[0].text == "read" ? text::contains("dinNptu", {&word.back(), 1}) : word != "-t";
      by_line = by_line && word.ends_with('d') && i + 1 < words.size() && words[i + 1].text.empty();
      if (takes_value) ++i;
    }
  }
  if (words[0].text == "getopts") names = {names.size() > 1 ? names[1] : "", "OPTARG", "OPTIND"};
  if (names.empty()) names = {words[0].text == "read" ? "REPLY" : "MAPFILE"};
  const Value any = unknown_value(io.in == nullptr ? Taint() : io.in->taint);
  Worlds worlds;
  for (const Value& line : by_line&& names.size() == 1 ? lines_read(shell, io.in) : Values{any}) {
    Scope bound = scope;
    for (const std::string& name : names) bound = shell.assign(bound, name, {line});
    add_worlds(worlds, {bound});
  }
  // At the end of the input the variables are empty, which a loop's body never sees.
  Scope ended = scope;
  for (const std::string& name : names) ended = with_variable(ended, name, {{any}});
  return {worlds, {ended}};
}

bool only_reads(const shell::Node& condition) {
  if (condition.negated) return false;
  if (condition.kind == shell::Node::Kind::list)
    return condition.children.size() == 1 && only_reads(condition.children[0]);
  return !condition.words.empty() && condition.words[0].literal() == "read";
}

}  // namespace effects
