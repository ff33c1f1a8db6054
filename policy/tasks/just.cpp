#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "policy/path.hpp"
#include "policy/tasks/task.hpp"
#include "text/strings.hpp"

namespace policy {
namespace {

struct Recipe {
  std::vector<std::string> parameters;
  std::vector<std::string> dependencies;
  std::vector<std::string> lines;
};

using Bindings = std::map<std::string, std::string, std::less<>>;

// Text that is not known is written as a variable, which the shell reader then cannot resolve.
std::string value_of(std::string_view expression, const Bindings& bindings) {
  expression = text::trim(expression);
  const bool quoted = expression.size() >= 2 && text::contains("\"'", expression.substr(0, 1)) &&
                      expression.find(expression[0], 1) == expression.size() - 1;
  if (quoted) return std::string(expression.substr(1, expression.size() - 2));
  const auto found = bindings.find(expression);
  return found == bindings.end() ? "${unknown}" : found->second;
}

class Justfile {
 public:
  Justfile(Call& call, std::string file, std::string_view source)
      : call_(call), file_(std::move(file)) {
    variables_["justfile_directory()"] = parent_of(file_);
    Recipe* open = nullptr;
    const std::string joined = text::replace_all(source, "\\\n", " ");
    for (const std::string_view line : text::lines(joined)) {
      if (text::trim(line).empty()) continue;
      if (text::is_space(line[0])) {
        if (open != nullptr) open->lines.emplace_back(text::trim(line));
      } else if (line[0] != '#' && line[0] != '[') {
        open = read_item(line);
      }
    }
  }

  void run(Values words) {
    if (words.empty()) words = {{first_}};
    for (size_t next = 0; next < words.size();) {
      const std::string& typed = words[next++].text;
      const std::string name = aliases_.contains(typed) ? aliases_[typed] : typed;
      const auto found = recipes_.find(name);
      const bool takes_all =
          found == recipes_.end() ||
          (!found->second.parameters.empty() &&
           text::contains_any(found->second.parameters.back().substr(0, 1), "* +"));
      const size_t end =
          takes_all ? words.size() : std::min(words.size(), next + found->second.parameters.size());
      const Values arguments(words.begin() + static_cast<std::ptrdiff_t>(next),
                             words.begin() + static_cast<std::ptrdiff_t>(end));
      next = end;
      run_recipe(name, arguments);
    }
  }

 private:
  Recipe* read_item(std::string_view line) {
    if (const size_t mark = line.find(":="); mark != std::string_view::npos) {
      const auto names = text::split(line.substr(0, mark));
      const std::string_view value = text::trim(line.substr(mark + 2));
      if (names.empty()) return nullptr;
      if (names[0] == "alias") aliases_[std::string(names.back())] = value;
      if (names[0] == "set" && names.back() == "working-directory")
        folder_ = value_of(value, variables_);
      if (value.size() > 2 && value[0] == '`') backquoted_.emplace_back(text::trim(value, "`"));
      variables_[std::string(names.back())] = value_of(value, variables_);
      return nullptr;
    }
    const size_t colon = line.rfind(':', line.find('#'));
    const auto head = text::split(line.substr(0, colon), " \t@");
    if (colon == std::string_view::npos || head.empty()) return nullptr;
    Recipe& recipe = recipes_[std::string(head[0])];
    recipe.parameters.assign(head.begin() + 1, head.end());
    for (const std::string_view needed :
         text::split(line.substr(colon + 1, line.find('#') - colon - 1), " \t&()")) {
      if (text::is_word(needed[0])) recipe.dependencies.emplace_back(needed);
    }
    if (first_.empty()) first_ = head[0];
    return &recipe;
  }

  Bindings bind(const Recipe& recipe, const Values& arguments) const {
    Bindings bindings = variables_;
    for (size_t i = 0; i < recipe.parameters.size(); ++i) {
      const std::string& parameter = recipe.parameters[i];
      const size_t equals = parameter.find('=');
      std::string value = equals != std::string::npos
                              ? value_of(parameter.substr(equals + 1), variables_)
                          : parameter[0] == '*' ? ""
                                                : "${unknown}";
      if (i < arguments.size()) value = arguments[i].text;
      for (size_t k = i + 1; k < arguments.size() && i + 1 == recipe.parameters.size(); ++k) {
        value.append(" ").append(arguments[k].text);
      }
      bindings[std::string(text::trim(parameter.substr(0, equals), "*+$"))] = value;
    }
    return bindings;
  }

  void run_recipe(const std::string& name, const Values& arguments) {
    const auto nested = call_.shell.deeper();
    Task task(call_, name, file_, arguments);
    const auto found = recipes_.find(name);
    const std::string label = call_.workspace().display(file_) + ": " + name;
    if (found == recipes_.end()) return task.undefined();
    if (call_.shell.is_running(label) || !started_.insert(name).second) return;
    const Recipe& recipe = found->second;
    const std::string folder = normal_path(parent_of(file_), folder_);
    for (const std::string& command : std::exchange(backquoted_, {}))
      task.run(label, {command}, folder);
    for (const std::string& needed : recipe.dependencies) {
      if (recipes_.contains(needed)) run_recipe(needed, {});
    }
    const bool whole = !recipe.lines.empty() && recipe.lines[0].starts_with("#!");
    if (whole && !text::contains(recipe.lines[0], "sh")) return task.undefined();
    const Bindings bindings = bind(recipe, arguments);
    std::string script;
    for (std::string line : recipe.lines) {
      for (size_t open = 0, close = 0;
           (close = line.find("}}", open = line.find("{{", open))) != std::string::npos;) {
        const std::string value = value_of(line.substr(open + 2, close - open - 2), bindings);
        line.replace(open, close + 2 - open, value);
        open += value.size();
        call_.workspace().spend(1 + line.size() / 1024);
      }
      if (line[0] != '#')
        script += whole ? line + '\n'
                        : "( " + line.substr(std::min(line.find_first_not_of("@-"), line.size())) +
                              "\n)\n";
    }
    task.run(label, {script}, folder);
  }

  Call& call_;
  std::string file_;
  std::string folder_;
  std::string first_;
  Bindings variables_;
  Bindings aliases_;
  std::vector<std::string> backquoted_;
  std::map<std::string, Recipe> recipes_;
  std::set<std::string> started_;
};

}  // namespace

void handle_just(Call& call) {
  const Invocation& invocation = call.invocation;
  if (call.inspector.remote || invocation.surely_has("--list --summary --show --dump")) return;
  if (!invocation.operands.empty() && text::contains(invocation.operands[0].text, "=")) {
    return call.inspector.raise("unreadable.command", "just is given variables of the caller's");
  }
  const auto file = find_manifest(call, "justfile Justfile .justfile", true);
  if (const auto source = file ? manifest_text(call, *file) : std::nullopt)
    return Justfile(call, *file, *source).run(invocation.operands);
  for (const Value& name : invocation.operands.empty() ? Values{{"default"}} : invocation.operands)
    Task(call, name.text, call.real_path({"justfile"}), {}).undefined();
}

}  // namespace policy
