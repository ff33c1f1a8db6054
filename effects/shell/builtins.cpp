#include "effects/shell/builtins.hpp"

#include <algorithm>

#include "effects/catalogue.hpp"
#include "effects/shell/expansion.hpp"
#include "effects/shell/launch.hpp"
#include "effects/shell/printing.hpp"
#include "os/path.hpp"
#include "project/work.hpp"
#include "text/pattern.hpp"
#include "text/strings.hpp"

namespace effects {
namespace {

Values without_options(const Values& words) {
  auto first = words.begin() + 1;
  while (first != words.end() && first->text.size() > 1 && first->text[0] == '-' &&
         (first++)->text != "--") {
  }
  return {first, words.end()};
}

Value variable_or_unknown(const Scope& scope, std::string_view name,
                          const Value& otherwise = unknown_value()) {
  const Variable* variable = find_variable(scope, name);
  return variable == nullptr || variable->items.empty() ? otherwise : variable->items[0];
}

// A folder that is not there may have been made by an earlier command; if not, the shell stays put.
Flow change_directory(Interpreter& shell, const Values& words, const Scope& scope) {
  const Values operands = without_options(words);
  const std::string& name = words[0].text;
  Value target = operands.empty() ? variable_or_unknown(scope, "HOME", {shell.layout().named.home})
                                  : operands[0];
  if (target.text == "-") target = variable_or_unknown(scope, "OLDPWD");
  if (name == "popd") target = scope->folders.empty() ? unknown_value() : scope->folders.back();
  const bool rotates =
      name != "cd" && (words.size() != (name == "popd" ? 1U : 2U) || target.text.starts_with('+') ||
                       operands.size() + 1 != words.size());
  if (rotates || operands.size() > 1 || shell.plan().remote() ||
      find_variable(scope, "CDPATH") != nullptr)
    target = unknown_value();

  Value folder = path_from(scope, target);
  if (folder.known()) {
    const bool physical = words.size() > 2 && text::contains(words[1].text, "P");
    folder.text = physical ? shell.files().resolve(folder.text).value_or(unknown_value().text)
                           : os::normal_path("/", folder.text);
  }
  shell.will().list(folder);
  const std::string real = folder.known() ? shell.files().resolve(folder.text).value_or("") : "";
  // The shell checks that what stands before ".." is a folder.
  const bool odd_option =
      words.size() > operands.size() + 1 && !text::one_of(words[1].text, "-L -P --");
  const bool sure = folder.known() && !odd_option && !text::matches("*[!./]/..*", target.text) &&
                    shell.files().is_directory(real) && !shell.files().may_be_gone(real);
  const Scope moved = changed(with_cwd(scope, {folder.text}), [&](ShellState& state) {
    if (name == "pushd") state.folders.push_back(scope->cwd);
    if (name == "popd" && !state.folders.empty()) state.folders.pop_back();
  });
  return {{moved}, sure ? Worlds() : Worlds{scope}};
}

Flow set_trap(Interpreter& shell, const Values& words, const Scope& scope) {
  const Values operands = without_options(words);
  if (operands.size() < 2 || operands[0].text == "-") return Flow::either({scope});
  const bool anytime = std::any_of(operands.begin() + 1, operands.end(), [](const Value& signal) {
    return !text::one_of(signal.text, "EXIT 0 INT TERM HUP QUIT SIGINT SIGTERM SIGHUP 1 2 15");
  });
  if (anytime) {
    shell.plan().opaque(Cause::shell_setting, "a trap that can run between any two commands");
    shell.run_text(operands[0], scope, {});
  }
  return Flow::either({changed(scope, [&](ShellState& state) {
    if (std::ranges::count(state.traps, operands[0]) == 0) state.traps.push_back(operands[0]);
  })});
}

Flow set_options(Interpreter& shell, const Values& words, const Scope& scope) {
  if (words.size() == 1) shell.plan().remark(Sign::prints_environment, "set");
  for (size_t i = 1; i < words.size(); ++i) {
    const std::string& word = words[i].text;
    if (word == "--" || !text::matches("[-+]*", word)) {
      return Flow::either({changed(scope, [&](ShellState& state) {
        state.arguments.resize(1);
        state.arguments.insert(
            state.arguments.end(),
            words.begin() + static_cast<std::ptrdiff_t>(i + (word == "--" ? 1 : 0)), words.end());
      })});
    }
    const bool named = word.ends_with('o') && i + 1 < words.size();
    if (word.find_first_not_of("-+euxvoEC") != std::string::npos ||
        (named && !text::one_of(words[++i].text,
                                "pipefail errexit nounset xtrace errtrace noclobber verbose"))) {
      shell.plan().opaque(Cause::shell_setting, "set " + shown(words[i].text));
    }
  }
  return Flow::either({scope});
}

Flow shift_arguments(const Values& words, const Scope& scope) {
  return Flow::either({changed(scope, [&](ShellState& state) {
    Values& arguments = state.arguments;
    const bool by_one = words.size() == 1 || words[1].text == "1";
    if (!by_one || (arguments.size() > 1 && arguments[1].opaque())) {
      arguments = {arguments.at(0), unknown_value()};
    } else if (arguments.size() > 1) {
      arguments.erase(arguments.begin() + 1);
    }
  })});
}

Flow unset_names(Interpreter& shell, const Values& words, Scope scope) {
  const bool functions = words.size() > 1 && words[1].text == "-f";
  for (const Value& name : without_options(words)) {
    if (!name.known()) shell.plan().opaque(Cause::hidden_command, "unset " + shown(name.text));
    shell.check_subscripts(name);
    const std::string variable = name.text.substr(0, name.text.find('['));
    if (functions || find_variable(scope, variable) == nullptr)
      scope = changed(scope, [&](ShellState& state) { state.functions.erase(variable); });
    if (!functions)
      scope =
          shell.assign(scope, variable, variable == name.text ? Values() : Values{unknown_value()});
  }
  return Flow::either({scope});
}

// command, builtin and exec.
Flow run_rest(Interpreter& shell, const Values& words, const Scope& scope, Io io) {
  const std::string option =
      words.size() > 1 && words[1].text.starts_with('-') ? words[1].text : "";
  if (words[0].text == "command" && option.find_first_of("vV") != std::string::npos) {
    io.print(option == "-v" && words.size() == 3 ? place_on_path(words[2]) : unknown_value());
    return Flow::either({scope});
  }
  Values rest = without_options(words);
  if (option.ends_with('a') && !rest.empty()) rest.erase(rest.begin());
  const auto nested = shell.deeper();
  if (words[0].text != "exec") return shell.run_words(rest, scope, io, false);
  if (!rest.empty()) run_program(shell, rest, scope, io);
  return Flow::either({scope});
}

// As in `[ -f .env ] || cp .env.example .env`. For every file, this would double the worlds of a
// script at each test.
std::optional<Flow> test_precious_file(Interpreter& shell, const Values& words,
                                       const Scope& scope) {
  const bool negated = words.size() == 3 && words[0].text == "!";
  if (words.size() != (negated ? 3U : 2U) || !text::one_of(words[words.size() - 2].text, "-e -f"))
    return std::nullopt;
  const Value path = path_from(scope, words.back());
  const auto real = path.known() ? shell.files().resolve(path.text) : std::nullopt;
  if (!real || !project::is_precious(os::base_name(*real)) ||
      shell.files().entry(*real).kind != Entry::Kind::file)
    return std::nullopt;
  const Scope without = changed(scope, [&](ShellState& state) { state.absent = *real; });
  return negated ? Flow{{without}, {scope}} : Flow{{scope}, {without}};
}

Flow print(Interpreter& shell, const Values& words, const Scope& scope, Io io) {
  if (words[0].text == "printf" && words.size() > 1 &&
      (words[1].text.starts_with("-v") || words[1].text.starts_with(kAnyText))) {
    const Value name = words[1].text == "-v" && words.size() > 2
                           ? words[2]
                           : words[1].with_text(words[1].text.substr(words[1].opaque() ? 0 : 2));
    if (!name.known() && words.size() > 2)
      shell.plan().opaque(Cause::hidden_assignment, "printf with a format that is not known");
    shell.check_subscripts(name);
    Value printed = unknown_value(joined(words).taint);
    if (words[1].text == "-v" && words.size() > 3 &&
        std::ranges::all_of(name.text, text::is_word)) {
      Values rest(words.begin() + 2, words.end());  // The name stands where the program's would.
      printed = printf_output(rest);
    }
    if (name.known()) return Flow::either({shell.assign(scope, name.text, {printed})});
  }
  const Value text = words[0].text == "echo" ? echo_output(words) : printf_output(words);
  if (!text.taint.secret.empty() || text.taint.sources != 0)
    shell.plan().remark(Sign::prints, "", text.taint);
  io.print(text);
  return Flow::either({scope});
}

void add_builtin_step(PlanBuilder& plan, const Values& words) {
  const auto inside = plan.enter({.kind = Frame::Kind::builtin, .words = words});
  plan.add(Effect::run);
}

}  // namespace

Flow run_test(Interpreter& shell, const Values& words, const Scope& scope) {
  for (const Value& word : words) shell.check_subscripts(word);
  std::optional<bool> holds;
  if (std::ranges::all_of(words, [](const Value& word) {
        return word.known() && !text::has_wildcard(word.text);
      })) {
    if (words.size() == 2 && text::one_of(words[0].text, "-z -n"))
      holds = words[1].text.empty() == (words[0].text == "-z");
    if (words.size() == 3 && text::one_of(words[1].text, "= == !="))
      holds = (words[0].text == words[2].text) == (words[1].text != "!=");
  }
  if (auto flow = test_precious_file(shell, words, scope)) return std::move(*flow);
  if (!holds || !shell.in_definition()) return Flow::either({scope});
  return *holds ? Flow{{scope}, {}} : Flow{{}, {scope}};
}

std::optional<Flow> run_builtin(Interpreter& shell, const Values& words, const Scope& scope,
                                Io io) {
  const std::string& name = words[0].text;
  if (!is_listed(List::builtins, name)) return std::nullopt;
  const auto is = [&](std::string_view names) { return text::one_of(name, names); };
  add_builtin_step(shell.plan(), words);
  if (is("echo printf")) return print(shell, words, scope, io);
  if (is("cd pushd popd")) return change_directory(shell, words, scope);
  if (is("test ["))
    return run_test(
        shell, {words.begin() + 1, words.end() - (name == "[" && words.size() > 1 ? 1 : 0)}, scope);
  if (is("true :")) return Flow{{scope}, {}};
  if (is("false")) return Flow{{}, {scope}};
  if (is("exit logout")) return shell.leave_shell(scope, io);
  if (is("return")) return shell.leave_function(scope);
  if (is("break continue")) return shell.leave_loop(scope);
  if (is("eval"))
    return shell.run_text(
        joined({words.begin() + (words.size() > 1 && words[1].text == "--" ? 2 : 1), words.end()}),
        scope, io);
  if (is("source .")) return source_script(shell, without_options(words), scope, io);
  if (is("command builtin exec noglob nocorrect")) return run_rest(shell, words, scope, io);
  if (is("read mapfile readarray getopts")) return read_into_variables(shell, words, scope, io);
  if (is("export declare typeset local readonly")) return declare(shell, words, {}, scope, io);
  if (is("trap")) return set_trap(shell, words, scope);
  if (is("set")) return set_options(shell, words, scope);
  if (is("shift")) return shift_arguments(words, scope);
  if (is("unset")) return unset_names(shell, words, scope);
  Scope own = scope;
  if (is("let")) Expander(shell, own, io.in).arithmetic(joined(words));
  if (is("pwd"))
    io.print({(words.size() > 1 && scope->cwd.known()
                   ? shell.files().resolve(scope->cwd.text).value_or(unknown_value().text)
                   : scope->cwd.text) +
              '\n'});
  return Flow::either({own});
}

}  // namespace effects
