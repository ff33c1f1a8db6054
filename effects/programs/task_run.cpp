#include "effects/programs/task_run.hpp"

#include <algorithm>

#include "effects/catalogue.hpp"
#include "effects/programs/languages.hpp"
#include "effects/shell/printing.hpp"
#include "os/path.hpp"
#include "project/services/variables.hpp"
#include "text/pattern.hpp"
#include "text/strings.hpp"

namespace effects {
namespace {

// Anything else could point the task's programs at other code or other files.
bool is_plain_argument(const Value& argument) {
  const std::string& text = argument.text;
  if (text.starts_with('-'))
    return is_listed(List::harmless_task_options, text.substr(0, text.find('=')));
  return !argument.opaque() && !text.starts_with('/') &&
         !text::contains_any(text::replace_all(text, "...", ""), ".. ; | & $ ` < > ://");
}

bool is_rewritten(ProgramCall& call, const std::string& file) {
  if (call.drift().level == Disturbance::checkout) return true;
  for (std::string path = file; path.size() > 1; path = os::parent_of(path)) {
    if (const FileView::Written* own = call.files().written(path))
      return path == file || !own->built;
  }
  return false;
}

}  // namespace

Scope with_environment(const Scope& scope, const Environment& environment) {
  if (environment.empty()) return scope;
  return changed(scope, [&](ShellState& state) {
    for (const auto& [name, value] : environment) {
      // What the file holds may be a secret, which is better not carried into a command's text.
      const Value item =
          is_secret_variable(name) ? unknown_value({.secret = '$' + name}) : Value{value};
      state.variables[name] = std::make_shared<Variable>(Variable{{item}, true, false, value});
    }
  });
}

Environment names_in_dotenv(ProgramCall& call, const std::string& file) {
  const Value stored = call.files().contents(call.real_path({file})).value_or(Value());
  Environment environment;
  for (const auto& [name, value] : project::assignments_in_dotenv(stored.text))
    environment[name] = unknown_value().text;
  return environment;
}

void follow_task_name(ProgramCall& call, const Value& name, bool conventional) {
  const std::string& text = name.text;
  if (const size_t equals = text.find('='); equals != std::string::npos) {
    call.shell.assign(call.scope, text.substr(0, equals), {name.with_text(text.substr(equals + 1))},
                      true);
    return;
  }
  // A file, as in `rails test a_test.rb:12` or `ninja src/a.o`, says nothing by its name.
  if (text::contains_any(text, "/ .")) {
    if (conventional && !call.in_project(name))
      call.plan().opaque(Cause::foreign_code, shown(text));
    const Entry::Kind kind =
        call.files().entry(call.real_path({text.substr(0, text.find(':'))})).kind;
    const bool stored =
        text[0] != ':' && (kind == Entry::Kind::file || kind == Entry::Kind::directory);
    if (stored || text::matches(conventional ? "*/*.[a-z]*" : "*/*.*", text)) return;
    // Maven fetches a plugin that is named in full.
    if (text::matches("[a-z]*.*:*:*", text)) call.plan().opaque(Cause::undefined_task, shown(text));
  }
  call.plan().remark(conventional ? Sign::task_name : Sign::target_name, text);
}

bool names_shell(std::string_view runner) {
  return text::contains(runner, "sh") || text::contains_word(runner, "nu");
}

TaskRun::TaskRun(ProgramCall& call, std::string name, const std::string& file, const Values& extras)
    : call_(call),
      name_(std::move(name)),
      inside_(call.plan().enter({.kind = Frame::Kind::task,
                                 .name = name_,
                                 .rewritten = is_rewritten(call, file),
                                 .of_project = call.layout().zone_of(file) == Zone::project,
                                 .as_defined = call.layout().zone_of(file) == Zone::project &&
                                               std::ranges::all_of(extras, is_plain_argument)})) {
  if (!Value{name_}.known())
    call.plan().opaque(Cause::hidden_command, "the task is not known: " + shown(name_));
  if (call.plan().frame().rewritten) call.plan().opaque(Cause::rewritten_task, shown(name_));
}

void TaskRun::run(const std::string& label, const Value& text, const std::string& folder,
                  const Environment& environment, Values arguments) {
  Value output;
  call_.spend(environment.size() / 4);
  arguments.insert(arguments.begin(), {name_});
  const Scope scope = with_cwd(call_.scope, folder.empty() ? unknown_value() : Value{folder});
  call_.shell.run_definition(label, text, with_environment(scope, environment),
                             std::move(arguments), {call_.io.in, &output});
  call_.taint.add(output.taint);
}

void TaskRun::run_foreign(const std::string& label, const Value& text, const std::string& folder) {
  read_inline_code(call_, text);
  const auto guess = call_.plan().enter({Frame::Kind::guess});
  run(label, text, folder);
}

void TaskRun::undefined() {
  if (!call_.plan().remote() && !call_.in_project({"."}))
    call_.plan().remark(Sign::other_project, shown(call_.scope->cwd.text));
  call_.plan().opaque(Cause::undefined_task, shown(call_.invocation.program + ' ' + name_));
}

std::optional<std::string> find_manifest(ProgramCall& call, std::string_view names,
                                         bool search_upward) {
  for (std::string folder = call.real_path({"."}); folder.size() > 1;
       folder = os::parent_of(folder)) {
    for (const std::string_view name : text::split(names)) {
      auto file = call.files().resolve(os::join_path(folder, name));
      if (file && call.files().entry(*file).kind == Entry::Kind::file) return file;
    }
    if (!search_upward) break;
  }
  return std::nullopt;
}

std::optional<std::string> manifest_text(ProgramCall& call, const std::string& file) {
  const auto text = call.files().contents(file);
  if (text && text->taint.download)
    call.plan().opaque(Cause::downloaded_code, call.layout().display(file));
  if (call.files().written(file) != nullptr)
    call.plan().opaque(Cause::rewritten_task, call.layout().display(file));
  if (call.layout().zone_of(file) != Zone::project)
    call.plan().remark(Sign::other_project, call.layout().display(file));
  if (text && text->known()) return text::as_typed(text->text);
  call.plan().opaque(Cause::hidden_command,
                     "what " + call.layout().display(file) + " will hold is not known");
  return std::nullopt;
}

Value with_arguments(std::string text, const Values& arguments) {
  Value line{std::move(text)};
  if (!arguments.empty()) line.text.resize(line.text.find_last_not_of(" \n") + 1);
  for (const Value& argument : arguments) {
    line.text += argument.opaque() ? " \"$unknown\"" : ' ' + single_quoted(argument.text);
  }
  return line;
}

}  // namespace effects
