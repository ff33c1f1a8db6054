#include <algorithm>
#include <set>
#include <utility>

#include "effects/programs/task_run.hpp"
#include "effects/shell/printing.hpp"
#include "effects/tasks/justfile.hpp"
#include "os/path.hpp"
#include "text/strings.hpp"

namespace effects {
namespace {

using Recipe = Justfile::Recipe;

bool takes_many(const Recipe& recipe) {
  return !recipe.parameters.empty() && text::contains("*+", recipe.parameters.back()[0]);
}

class JustRun {
 public:
  JustRun(ProgramCall& call, std::string file) : call_(call), file_(std::move(file)) {
    read(file_);
    const std::string named = evaluate(
        setting("dotenv-path").empty() ? setting("dotenv-filename") : setting("dotenv-path"), {});
    if (!named.empty() || !setting("dotenv-load").empty() || !setting("dotenv-required").empty())
      dotenv_ = names_in_dotenv(
          call, os::join_path(os::parent_of(file_), named.empty() ? ".env" : named));
  }

  void run(Values words) {
    if (words.empty()) words = {{justfile_.first}};
    for (auto next = words.begin(); next != words.end();) {
      const std::string& name = named((next++)->text);
      const auto found = justfile_.recipes.find(name);
      const bool takes_all = found == justfile_.recipes.end() || takes_many(found->second);
      const auto end =
          takes_all ? words.end()
                    : next + std::min(words.end() - next, std::ssize(found->second.parameters));
      run_named(name, {next, end});
      next = end;
    }
  }

 private:
  void read(const std::string& file) {
    const auto nested = call_.shell.deeper();
    if (!files_.insert(file).second || !call_.files().exists(file)) return;
    for (const std::string& name : justfile_.read(manifest_text(call_, file).value_or("")))
      read(call_.real_path({os::join_path(os::parent_of(file), evaluate(name, {}))}));
  }

  const std::string& named(const std::string& typed) const {
    const auto alias = justfile_.aliases.find(typed);
    return alias == justfile_.aliases.end() ? typed : alias->second;
  }

  std::string setting(std::string_view name) const {
    const auto found = justfile_.settings.find(name);
    return found == justfile_.settings.end() || found->second == "false" ? "" : found->second;
  }

  // A string or a name. Anything else is unknown.
  std::string evaluate(std::string_view expression, const Environment& parameters) {
    const auto nested = call_.shell.deeper();
    expression = text::trim(expression);
    if (expression.empty()) return "";
    if (text::contains("\"'", expression[0]) &&
        expression.find(expression[0], 1) == expression.size() - 1)
      return std::string(expression.substr(1, expression.size() - 2));
    if (const auto found = parameters.find(expression); found != parameters.end())
      return found->second;
    const auto found = justfile_.variables.find(expression);
    if (found == justfile_.variables.end()) return unknown_value().text;
    return is_secret_variable(expression) ? "${" + found->first + '}' : evaluate(found->second, {});
  }

  // The commands in an expression run when it is evaluated.
  void run_embedded(TaskRun& task, const std::string& label, std::string_view expression) {
    if (text::contains(expression, "shell("))
      call_.plan().opaque(Cause::unread_filter, shown(expression));
    for (size_t open = 0, close = 0;
         (open = expression.find('`', close)) != std::string_view::npos;) {
      const size_t start = std::min(expression.find_first_not_of('`', open), expression.size());
      const size_t end = std::min(expression.find('`', start), expression.size());
      task.run(label, {std::string(expression.substr(start, end - start))}, os::parent_of(file_));
      close = expression.find_first_not_of('`', end);
    }
  }

  // Also puts those that the recipe's shell gets in `environment`.
  Environment bind(const Recipe& recipe, const Values& arguments, Environment& environment,
                   Values& positional) {
    const bool exports_all = !setting("export").empty();
    for (const auto& [name, expression] : justfile_.variables) {
      if (exports_all || justfile_.exported.contains(name)) environment[name] = evaluate(name, {});
    }
    Environment parameters;
    positional = arguments;
    for (size_t i = 0; i < recipe.parameters.size(); ++i) {
      const std::string_view parameter = recipe.parameters[i];
      const size_t equals = parameter.find('=');
      const std::string name(text::trim(parameter.substr(0, equals), "*+$"));
      std::string& value = parameters[name];
      if (i < arguments.size()) {
        const auto first = arguments.begin() + static_cast<std::ptrdiff_t>(i);
        value =
            joined({first, i + 1 == recipe.parameters.size() ? arguments.end() : first + 1}).text;
      } else if (equals != std::string::npos || parameter[0] != '*') {
        value = equals == std::string::npos ? unknown_value().text
                                            : evaluate(parameter.substr(equals + 1), parameters);
        positional.push_back({value});
      }
      if (exports_all || text::contains(parameter.substr(0, 2), '$')) environment[name] = value;
    }
    return parameters;
  }

  std::string folder_of(const Recipe& recipe) {
    if (recipe.attributes.contains("no-cd")) return call_.scope->cwd.text;
    const std::string usual =
        os::join_path(os::parent_of(file_), evaluate(setting("working-directory"), {}));
    const auto own = recipe.attributes.find("working-directory");
    return own == recipe.attributes.end() ? usual : os::join_path(usual, evaluate(own->second, {}));
  }

  void run_named(const std::string& name, const Values& arguments) {
    const auto nested = call_.shell.deeper();
    TaskRun task(call_, name, file_, arguments);
    const auto [first, last] = justfile_.recipes.equal_range(name);
    const std::string label = call_.layout().display(file_) + ": " + name;
    if (first == last) return call_.plan().opaque(Cause::unread_task, shown("just " + name));
    if (call_.shell.is_running(label) ||
        !started_.insert(name + '\n' + joined(arguments).text).second)
      return;
    if (started_.size() == 1) {
      for (const auto& variable : justfile_.variables) run_embedded(task, label, variable.second);
    }
    for (auto recipe = first; recipe != last; ++recipe)
      run_recipe(task, label, recipe->second, arguments);
  }

  void run_recipe(TaskRun& task, const std::string& label, const Recipe& recipe,
                  const Values& arguments) {
    Environment environment = dotenv_;
    Values positional;
    const Environment parameters = bind(recipe, arguments, environment, positional);
    for (const std::string& parameter : recipe.parameters) run_embedded(task, label, parameter);
    for (const std::vector<std::string>& needed : recipe.dependencies) {
      Values given;
      for (const std::string& word : std::span(needed).subspan(1)) {
        run_embedded(task, label, word);
        given.push_back({evaluate(word, parameters)});
      }
      run_named(named(needed[0]), given);
    }
    const auto script_attribute = recipe.attributes.find("script");
    const bool has_shebang = !recipe.lines.empty() && recipe.lines[0].starts_with("#!");
    const bool whole = has_shebang || script_attribute != recipe.attributes.end();
    const std::string runner = has_shebang ? recipe.lines[0]
                               : whole ? script_attribute->second + setting("script-interpreter")
                                       : setting("shell");
    std::string script;
    for (std::string line : recipe.lines) {
      for (size_t open = 0, close = 0;
           (close = line.find("}}", open = line.find("{{", open))) != std::string::npos;) {
        const std::string expression = line.substr(open + 2, close - open - 2);
        run_embedded(task, label, expression);
        // As a variable, which no quoting can hide.
        const std::string value =
            text::replace_all(evaluate(expression, parameters), {&kAnyText, 1}, "${unknown}");
        line.replace(open, close + 2 - open, value);
        open += value.size();
        call_.spend(1 + line.size() / 1024);
      }
      const std::string command =
          line.substr(whole ? 0 : std::min(line.find_first_not_of("@- "), line.size()));
      if (!command.empty() && command[0] != '#')
        script += whole ? command + '\n' : "( " + command + "\n)\n";
    }
    if (setting("positional-arguments").empty() &&
        !recipe.attributes.contains("positional-arguments"))
      positional.clear();
    const std::string folder = call_.real_path({folder_of(recipe)});
    if (!runner.empty() && !names_shell(runner)) return task.run_foreign(label, {script}, folder);
    task.run(label, {script}, folder, environment, positional);
  }

  ProgramCall& call_;
  std::string file_;
  Justfile justfile_;
  Environment dotenv_;
  std::set<std::string> files_;
  std::set<std::string> started_;
};

}  // namespace

void handle_just(ProgramCall& call) {
  const Invocation& invocation = call.invocation;
  if (call.plan().remote() || invocation.surely_has("--list --summary --show --dump")) return;
  if (!invocation.operands.empty() && text::contains(invocation.operands[0].text, "=")) {
    return call.plan().opaque(Cause::hidden_command, "just is given variables of the caller's");
  }
  if (const auto file = find_manifest(call, "justfile Justfile JUSTFILE .justfile", true))
    return JustRun(call, *file).run(invocation.operands);
  for (const Value& name : invocation.operands.empty() ? Values{{"default"}} : invocation.operands)
    TaskRun(call, name.text, call.real_path({"justfile"}), {}).undefined();
}

}  // namespace effects
