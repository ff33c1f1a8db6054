#include <algorithm>
#include <set>

#include "effects/catalogue.hpp"
#include "effects/programs/task_run.hpp"
#include "effects/shell/printing.hpp"
#include "effects/tasks/makefile.hpp"
#include "os/path.hpp"
#include "project/work.hpp"
#include "text/strings.hpp"

namespace effects {
namespace {

class MakeRun {
 public:
  MakeRun(ProgramCall& call, std::string file)
      : call_(call),
        file_(std::move(file)),
        folder_(call.real_path({"."})),
        variables_(call.forecast, folder_,
                   [this](const std::string& command) { run_command(command); }),
        makefile_(call.forecast, variables_,
                  [this](const std::string& name) { return included(name); }) {}

  void run(const std::string& source, const Values& goals, const Values& settings) {
    set_defaults(goals);
    settings_ = settings.empty() ? "" : ' ' + shown(joined(settings).text);
    Values unusual;
    for (const Value& setting : settings) {
      const size_t equals = setting.text.find('=');
      const std::string name(text::trim(setting.text.substr(0, equals), ":+?"));
      variables_.definitions[name] = {.texts = {setting.text.substr(equals + 1)},
                                      .may_be_unset = false,
                                      .overrides = true,
                                      .exported = true};
      const bool harmless = is_listed(List::harmless_variables, name) ||
                            is_listed(List::harmless_make_variables, name) ||
                            is_listed(List::harmless_settings, setting.text);
      unusual.push_back(harmless ? setting : Value{"-"});
      if (!harmless)
        call_.plan().opaque(text::contains_any(text::lower(setting.text), ":// @ prod staging live")
                                ? Cause::variable
                                : Cause::build_variable,
                            shown(name));
    }
    for (const Value& goal : goals) {
      // Plain `make` builds, whatever its first target is called.
      TaskRun task(call_, goal.text.empty() ? "build" : goal.text, file_, unusual);
      if (&goal == goals.data()) makefile_.read(source);
      const auto targets = goal.text.empty() ? makefile_.default_goals() : std::vector{goal.text};
      if (targets.empty() || makefile_.rules_for(targets[0]).empty()) task.undefined();
      for (const std::string& target : targets) build(target, task, !goal.text.empty());
    }
  }

 private:
  void set_defaults(const Values& goals) {
    for (const std::string_view pair :
         text::split("CC=cc|CXX=c++|AR=ar|RM=rm -f|MAKE=make|SHELL=/bin/sh", "|")) {
      variables_.set(std::string(pair.substr(0, pair.find('='))), pair.substr(pair.find('=') + 1));
    }
    for (const char* name : {"MAKELEVEL", "MAKE_VERSION", "MAKE_HOST", ".FEATURES", "USER"})
      variables_.set(name, std::string{kAnyWord});
    variables_.set("CURDIR", folder_);
    variables_.set("PWD", folder_);
    variables_.set("HOME", call_.layout().named.home);
    variables_.set("MAKEFILE_LIST", file_);
    variables_.set("MAKECMDGOALS", joined(goals).text);
    for (const auto& [name, variable] : call_.scope->variables) {
      if (!variable->exported || variable->items.empty()) continue;
      variables_.set(name, variable->items[0].text);
      variables_.definitions[name].exported = true;
    }
    const std::string overridden = variables_.expand("$(MAKEOVERRIDES)");
    for (const std::string_view name : text::split(overridden))
      variables_.definitions[std::string(name)].overrides = true;
  }

  void run_command(const std::string& command) {
    Value output;
    std::optional<Scoped<size_t>> guess;
    if (Value{command}.opaque()) guess.emplace(call_.plan().enter({Frame::Kind::guess}));
    if (commands_run_.insert(command).second)
      call_.shell.run_child({command}, call_.scope, {}, {nullptr, &output});
  }

  std::optional<std::string> included(const std::string& name) {
    const std::string file = call_.real_path({name});
    // What a compiler writes to NAME.d has no recipes.
    if (file.empty() && !name.ends_with(".d"))
      call_.plan().opaque(Cause::unread_task, "include " + shown(name));
    if (file.empty() || !call_.files().exists(file)) return std::nullopt;
    if (!project::is_precious(os::base_name(file))) {
      variables_.assign("MAKEFILE_LIST", '+', text::replace_all(name, "$", "$$"), true);
      return manifest_text(call_, file);
    }
    for (const auto& [variable, value] : names_in_dotenv(call_, file))
      variables_.assign(variable, '=', value, true);
    return std::nullopt;
  }

  void build(const std::string& name, TaskRun& outer, bool named_by_outer) {
    const auto nested = call_.shell.deeper();
    const auto rules =
        built_.insert(name).second ? makefile_.rules_for(name) : std::vector<Makefile::Rule>();
    if (rules.empty()) return;
    std::optional<TaskRun> own;
    if (!named_by_outer && !text::contains_any(name, ". /"))
      own.emplace(call_, name, file_, Values{{"-"}});
    std::vector<std::string> prerequisites;
    for (const Makefile::Rule& rule : rules)
      std::ranges::copy(rule.prerequisites, std::back_inserter(prerequisites));
    for (const std::string& needed : prerequisites) {
      if (text::contains(needed, "$("))
        call_.plan().opaque(Cause::unread_task,
                            "what " + shown(name) + " needs is expanded a second time");
      for (const std::string& possible : makefile_.names_for(needed)) build(possible, outer, false);
    }
    const std::string label = call_.layout().display(file_) + ": " + name + settings_;
    if (call_.shell.is_running(label)) return;
    variables_.set("@", name);
    for (const char* all : {"^", "+", "?", "|"})
      variables_.set(all, text::join(prerequisites, " "));
    std::string script;
    for (const Makefile::Rule& rule : rules) script += script_of(name, rule);
    if (!script.empty()) outer.run(label, {script}, folder_, exported());
  }

  // Each line has a shell of its own. Unknown text becomes a variable, which no quoting can hide.
  std::string script_of(const std::string& name, const Makefile::Rule& rule) {
    variables_.set("*", rule.stem.empty() ? name.substr(0, name.rfind('.')) : rule.stem);
    variables_.set("<", rule.prerequisites.empty() ? "" : rule.prerequisites[0]);
    const bool one_shell = makefile_.has(".ONESHELL");
    // A project may have thousands of objects, and one recipe for all.
    const bool repeats =
        name.ends_with(".o") && !compiled_by_.insert(text::join(rule.recipe, "\n")).second;
    std::string script;
    for (const std::string& line :
         one_shell ? std::vector{text::join(rule.recipe, "\n")} : rule.recipe) {
      std::vector<std::string> forms = variables_.expansions(line);
      if (repeats) forms.resize(1);
      for (const std::string& commands : forms) {
        std::vector<std::string> bare;
        for (const std::string_view command : text::split(commands, "\n")) {
          const size_t start = command.find_first_not_of("@-+ \t");
          if (start != std::string_view::npos && command[start] != '#')
            bare.emplace_back(command.substr(start));
        }
        if (!bare.empty())
          script.append("( ")
              .append(text::join(bare, one_shell ? "\n" : "\n)\n( "))
              .append("\n)\n");
      }
    }
    return text::replace_all(script, {&kAnyText, 1}, "${unknown}");
  }

  Environment exported() {
    std::vector<std::string> names;
    for (const auto& [name, definition] : variables_.definitions) {
      const bool plain = std::ranges::all_of(name, text::is_word);
      if (plain && !definition.texts.empty() &&
          (definition.exported || makefile_.has(".EXPORT_ALL_VARIABLES")))
        names.push_back(name);
    }
    call_.spend(variables_.definitions.size() / 64);
    Environment environment;
    for (const std::string& name : names) {
      if (variables_.definitions[name].overrides) environment["MAKEOVERRIDES"] += name + ' ';
      if (name == "MAKEOVERRIDES") continue;
      const auto values = variables_.expansions("$(" + name + ')');
      environment[name] =
          values.size() == 1 && !text::contains(values[0], "${") ? values[0] : unknown_value().text;
    }
    return environment;
  }

  ProgramCall& call_;
  std::string file_;
  std::string folder_;
  MakeVariables variables_;
  Makefile makefile_;
  std::string settings_;
  std::set<std::string> built_;
  std::set<std::string> compiled_by_;
  std::set<std::string> commands_run_;
};

}  // namespace

void handle_make(ProgramCall& call) {
  if (call.plan().remote()) return;
  Values goals;
  Values settings;
  for (const Value& operand : call.invocation.operands)
    (text::contains(operand.text, "=") ? settings : goals).push_back(operand);
  if (goals.empty()) goals.emplace_back();
  const Values named = call.invocation.values_of("--file");
  if (named.size() > 1 || (!named.empty() && named[0].text == "-"))
    call.plan().opaque(Cause::hidden_command, "make is given its rules in pieces");
  std::optional<std::string> file =
      named.empty() ? find_manifest(call, "GNUmakefile makefile Makefile", false)
                    : call.real_path(named[0]);
  if (file && !call.files().exists(*file)) file.reset();
  const std::optional<std::string> source = file ? manifest_text(call, *file) : std::nullopt;
  // What CMake and Automake write is too tangled to follow, and keeps to the usual target names.
  const bool generated =
      source && text::contains_any(text::replace_all(text::lower(source->substr(0, 200)), " ", "_"),
                                   "cmake_generated generated_by_automake");
  if (source && !generated) return MakeRun(call, *file).run(*source, goals, settings);
  for (const Value& goal : goals) {
    TaskRun(call, goal.text.empty() ? "build" : goal.text,
            file.value_or(call.real_path({"Makefile"})),
            settings.empty() ? Values() : Values{{"-"}})
        .undefined();
  }
}

}  // namespace effects
