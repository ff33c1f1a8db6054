#include <algorithm>
#include <set>

#include "policy/path.hpp"
#include "policy/tasks/makefile.hpp"
#include "policy/tasks/task.hpp"
#include "text/strings.hpp"

namespace policy {
namespace {

class MakeRun {
 public:
  MakeRun(Call& call, std::string file)
      : call_(call),
        file_(std::move(file)),
        folder_(call.real_path({"."})),
        makefile_(call.workspace(),
                  {[this](const std::string& command) { return output_of(command); },
                   [this](const std::string& name) { return included(name); },
                   [this](const std::string& pattern) {
                     return call_.workspace().glob(pattern, folder_);
                   }}) {}

  void run(const std::string& source, const std::string& goal, const Values& settings) {
    for (const std::string_view pair : text::split("CC=cc|CXX=c++|AR=ar|RM=rm -f|MAKE=make", "|")) {
      makefile_.set(std::string(pair.substr(0, pair.find('='))),
                    std::string(pair.substr(pair.find('=') + 1)));
    }
    makefile_.set("CURDIR", folder_);
    makefile_.set("PWD", folder_);
    makefile_.set("HOME", call_.workspace().named_places().home);
    makefile_.set("MAKEFILE_LIST", file_);
    for (const auto& [name, variable] : call_.scope->variables) {
      if (variable->exported && !variable->items.empty())
        makefile_.set(name, variable->items[0].text);
    }
    Values unusual;
    for (const Value& setting : settings) {
      const size_t equals = setting.text.find('=');
      const std::string name(text::trim(setting.text.substr(0, equals), ":+?"));
      makefile_.set(name, setting.text.substr(equals + 1), true);
      const bool harmless = is_listed("harmless_variables", name) ||
                            is_listed("harmless_make_variables", name) ||
                            is_listed("harmless_settings", setting.text);
      unusual.push_back(harmless ? setting : Value{"-"});
      if (!harmless) call_.inspector.unfamiliar("unknown.variable", shown(name));
    }
    // Plain `make` builds, whatever its first target is called.
    Task task(call_, goal.empty() ? "build" : goal, file_, unusual);
    makefile_.read(source);
    const std::string target = goal.empty() ? makefile_.default_goal() : goal;
    if (!makefile_.find(target)) task.undefined();
    build(target, task, !goal.empty());
  }

 private:
  std::string output_of(const std::string& command) {
    Value output;
    const Scoped<bool> quiet(call_.inspector.guessing,
                             call_.inspector.guessing || Value{command}.opaque());
    call_.shell.run_child({command}, call_.scope, {}, {nullptr, &output});
    return text::replace_all(text::trim(output.text), "\n", " ");
  }

  std::optional<std::string> included(const std::string& name) {
    const std::string file = call_.real_path({name});
    if (file.empty() || !call_.workspace().exists(file) || is_listed("precious", base_name(file)))
      return std::nullopt;
    return manifest_text(call_, file);
  }

  void build(const std::string& name, Task& outer, bool named_by_outer) {
    const auto nested = call_.shell.deeper();
    const auto target = built_.insert(name).second ? makefile_.find(name) : std::nullopt;
    if (!target) return;
    std::optional<Task> own;
    if (!named_by_outer && !text::contains_any(name, ". /"))
      own.emplace(call_, name, file_, Values{{"-"}});
    for (const std::string& needed : target->prerequisites) build(needed, outer, false);
    makefile_.set("@", name);
    makefile_.set("@D", parent_of(name));
    makefile_.set("*", name.substr(0, name.rfind('.')));
    makefile_.set("<", target->prerequisites.empty() ? "" : target->prerequisites[0]);
    makefile_.set("^", text::join(target->prerequisites, " "));
    const std::string label = call_.workspace().display(file_) + ": " + name;
    if (call_.shell.is_running(label)) return;
    // Each line has a shell of its own. Unknown text becomes a variable, which no quoting can hide.
    std::string script;
    for (const std::string& line : target->recipe) {
      const std::string commands = makefile_.expand(line);
      for (const std::string_view command : text::split(commands, "\n")) {
        const size_t start = command.find_first_not_of("@-+ \t");
        if (start != std::string_view::npos && command[start] != '#')
          script.append("( ").append(command.substr(start)).append("\n)\n");
      }
    }
    if (!script.empty())
      outer.run(label, {text::replace_all(script, {&kAnyText, 1}, "${unknown}")}, folder_);
  }

  Call& call_;
  std::string file_;
  std::string folder_;
  Makefile makefile_;
  std::set<std::string> built_;
};

}  // namespace

void handle_make(Call& call) {
  if (call.inspector.remote) return;
  Values goals;
  Values settings;
  for (const Value& operand : call.invocation.operands)
    (text::contains(operand.text, "=") ? settings : goals).push_back(operand);
  if (goals.empty()) goals.emplace_back();
  const Values named = call.invocation.values_of("--file");
  if (named.size() > 1 || (!named.empty() && named[0].text == "-"))
    call.inspector.raise("unreadable.command", "make is given its rules in pieces");
  std::optional<std::string> file =
      named.empty() ? find_manifest(call, "GNUmakefile makefile Makefile", false)
                    : call.real_path(named[0]);
  if (file && !call.workspace().exists(*file)) file.reset();
  const std::optional<std::string> source = file ? manifest_text(call, *file) : std::nullopt;
  // What CMake and Automake write is too tangled to follow, and keeps to the usual target names.
  const bool generated =
      source && text::contains_any(text::replace_all(text::lower(source->substr(0, 200)), " ", "_"),
                                   "cmake_generated generated_by_automake");
  for (const Value& goal : goals) {
    if (source && !generated) {
      MakeRun(call, *file).run(*source, goal.text, settings);
    } else {
      Task(call, goal.text.empty() ? "build" : goal.text,
           file.value_or(call.real_path({"Makefile"})), settings.empty() ? Values() : Values{{"-"}})
          .undefined();
    }
  }
}

}  // namespace policy
