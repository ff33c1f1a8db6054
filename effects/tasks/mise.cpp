#include <algorithm>
#include <set>

#include "effects/programs/task_run.hpp"
#include "effects/shell/launch.hpp"
#include "effects/shell/printing.hpp"
#include "effects/tasks/toml.hpp"
#include "os/path.hpp"
#include "text/json.hpp"
#include "text/pattern.hpp"
#include "text/strings.hpp"

namespace effects {
namespace {

std::string string_or(const Json& value, const std::string& otherwise) {
  return value.is_string() ? value.get<std::string>() : otherwise;
}

// One string or a list of them. A table in a list names another task.
std::vector<std::string> toml_strings(const Json& value) {
  if (value.is_string()) return {value.get<std::string>()};
  std::vector<std::string> all;
  if (!value.is_array()) return all;
  for (const Json& item : value) {
    all.push_back(item.is_string()
                      ? item.get<std::string>()
                      : "mise run " + string_or(text::field(item, "task"), "\"$unknown\""));
  }
  return all;
}

// The lines of a script that start with "#MISE ", each a key of the task.
Json header_of(std::string_view script) {
  Json header = Json::object();
  for (const std::string_view line : text::lines(script)) {
    if (!line.starts_with("#MISE ")) continue;
    if (const auto keys = parse_toml(line.substr(6))) header.insert(keys->begin(), keys->end());
  }
  return header;
}

class MiseTasks {
 public:
  explicit MiseTasks(ProgramCall& call)
      : call_(call),
        file_(find_manifest(
                  call, "mise.toml .mise.toml .config/mise.toml mise/config.toml .mise/config.toml",
                  true)
                  .value_or("")) {
    root_ = file_.empty() ? call.real_path({"."}) : os::parent_of(file_);
    if (text::one_of(os::base_name(root_), ".config mise .mise")) root_ = os::parent_of(root_);
    if (file_.empty()) return;
    if (auto parsed = parse_toml(manifest_text(call, file_).value_or(""))) {
      config_ = std::move(*parsed);
    } else {
      call.plan().opaque(Cause::unread_task, call.layout().display(file_) + " is not TOML");
    }
    const auto local = find_manifest(call, "mise.local.toml .mise.local.toml", true);
    if (local && text::contains(manifest_text(call, *local).value_or(""), "tasks"))
      call.plan().opaque(Cause::unread_task, "tasks in " + call.layout().display(*local));
  }

  void run(const std::string& pattern, const Values& extras) {
    const auto nested = call_.shell.deeper();
    if (!started_.insert(pattern + '\n' + joined(extras).text).second) return;
    bool found = false;
    if (const Json& tasks = text::field(config_, "tasks"); tasks.is_object()) {
      for (const auto& [name, task] : tasks.items()) {
        const auto aliases = toml_strings(text::field(task, "alias"));
        if (!text::matches(pattern, name) && std::ranges::count(aliases, pattern) == 0) continue;
        run_defined(name, task, extras);
        found = true;
      }
    }
    if (!found && !run_file(pattern, extras))
      TaskRun(call_, pattern, file_.empty() ? root_ + "/mise.toml" : file_, extras).undefined();
  }

 private:
  Environment environment_of(const Json& task) const {
    Environment environment;
    for (const Json* owner : {&config_, &task}) {
      const Json& variables = text::field(*owner, "env");
      if (!variables.is_object()) continue;
      for (const std::string& file : toml_strings(text::field(text::field(variables, "_"), "file")))
        environment.merge(names_in_dotenv(call_, os::join_path(root_, file)));
      for (const auto& [name, value] : variables.items()) {
        const std::string text = without_templates(string_or(value, "${unknown}"));
        environment[name] = text::contains(text, '$') ? unknown_value().text : text;
      }
    }
    return environment;
  }

  // Empty if it is not known.
  std::string folder_of(const Json& task) const {
    const std::string name = string_or(
        text::field(task, "dir"), text::string_field(text::field(config_, "task_config"), "dir"));
    if (text::replace_all(name, " ", "") == "{{cwd}}") return call_.real_path({"."});
    const std::string path = without_templates(name);
    return text::contains(path, '$') || path.starts_with('~')
               ? ""
               : call_.real_path({os::join_path(root_, path)});
  }

  void run_dependencies(const Json& task) {
    for (const char* key : {"depends", "depends_post"}) {
      for (const std::string& needed : toml_strings(text::field(task, key))) {
        Values words;
        for (const std::string_view word : text::split(needed))
          words.push_back(text::contains_any(word, "$ {{ ' \"") ? unknown_value()
                                                                : Value{std::string(word)});
        if (needed.starts_with("mise run ")) words.erase(words.begin(), words.begin() + 2);
        if (!words.empty()) run(words[0].text, {words.begin() + 1, words.end()});
      }
    }
  }

  std::string without_templates(std::string text) const {
    text = text::replace_all(text::replace_all(text, "{{config_root}}", root_), "{{ config_root }}",
                             root_);
    for (size_t open = 0, close = 0;
         (close = text.find("}}", open = text.find("{{", open))) != std::string::npos;) {
      call_.spend(1 + text.size() / 1024);
      text.replace(open, close + 2 - open, "${unknown}");
    }
    return text;
  }

  void run_defined(const std::string& name, const Json& definition, const Values& extras) {
    TaskRun task(call_, name, file_, extras);
    run_dependencies(definition);
    const std::string label = call_.layout().display(file_) + ": " + name;
    const std::string folder = folder_of(definition);
    std::vector<std::string> steps =
        toml_strings(definition.is_object() ? text::field(definition, "run") : definition);
    if (const Json& script = text::field(definition, "file"); script.is_string())
      steps.push_back(os::normal_path(root_, script.get<std::string>()));
    for (const std::string& step : steps) {
      const bool whole = text::trim(step).starts_with("#!");
      if (call_.shell.is_running(label)) break;
      const std::string runner = whole ? std::string(text::lines(text::trim(step))[0])
                                       : string_or(text::field(definition, "shell"), "sh");
      if (!names_shell(runner)) {
        task.run_foreign(label, {step}, folder);
      } else {
        task.run(label,
                 with_arguments(without_templates(step),
                                &step == &steps.back() && !whole ? extras : Values()),
                 folder, environment_of(definition));
      }
    }
  }

  // mise-tasks/lint/go is the task lint:go.
  bool run_file(const std::string& name, const Values& extras) {
    for (const char* folder :
         {"mise-tasks", ".mise-tasks", ".mise/tasks", "mise/tasks", ".config/mise/tasks"}) {
      for (const char* ending : {"", ".sh", "/_default"}) {
        const std::string file =
            root_ + '/' + folder + '/' + text::replace_all(name, ":", "/") + ending;
        if (text::contains(name, "..") || call_.files().entry(file).kind != Entry::Kind::file)
          continue;
        TaskRun task(call_, name, file, extras);
        const std::string source = manifest_text(call_, file).value_or("");
        const Json header = header_of(source);
        run_dependencies(header);
        const std::string cwd = folder_of(header);
        const Scope scope = with_cwd(call_.scope, cwd.empty() ? unknown_value() : Value{cwd});
        Values words = extras;
        words.insert(words.begin(), {file});
        run_program(call_.shell, words, with_environment(scope, environment_of(header)),
                    {call_.io.in});
        return true;
      }
    }
    return false;
  }

  ProgramCall& call_;
  std::string file_;
  std::string root_;
  Json config_;
  std::set<std::string> started_;
};

}  // namespace

void handle_mise(ProgramCall& call) {
  const Values& words = call.invocation.operands;
  if (call.plan().remote() || words.empty()) return;
  MiseTasks tasks(call);
  for (auto first = words.begin(); first != words.end();) {
    const auto last = std::ranges::find(first + 1, words.end(), ":::", &Value::text);
    Values extras(first + 1, last);
    if (!extras.empty() && extras[0].text == "--") extras.erase(extras.begin());
    tasks.run(first->text, extras);
    first = last == words.end() ? last : last + 1;
  }
}

}  // namespace effects
