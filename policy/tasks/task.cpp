#include "policy/tasks/task.hpp"

#include <algorithm>

#include "policy/command/languages.hpp"
#include "policy/command/printing.hpp"
#include "policy/path.hpp"
#include "policy/pattern.hpp"
#include "text/strings.hpp"

namespace policy {
namespace {

// db:drop, db-drop and dbDrop are the same two words.
std::string spaced_words(std::string_view name) {
  std::string words;
  for (size_t i = 0; i < name.size(); ++i) {
    if (i > 0 && text::is_upper(name[i]) && !text::is_upper(name[i - 1])) words += ' ';
    words += text::contains(":-_./,[]", name.substr(i, 1)) ? ' ' : text::to_lower(name[i]);
  }
  return words;
}

bool has_word_from(std::string_view list, const std::string& name) {
  const std::string words = spaced_words(name);
  return std::ranges::any_of(text::split(words),
                             [&](std::string_view word) { return is_listed(list, word); });
}

// Anything else could point the task's programs at other code or other files.
bool is_plain_argument(const Value& argument) {
  const std::string& text = argument.text;
  if (text.starts_with('-'))
    return is_listed("harmless_task_options", text.substr(0, text.find('=')));
  return !argument.opaque() && !text.starts_with('/') &&
         !text::contains_any(text::replace_all(text, "...", ""), ".. ; | & $ ` < > ://");
}

bool is_rewritten(Call& call, const std::string& file) {
  Workspace& workspace = call.workspace();
  if (workspace.disturbance() == Disturbance::checkout) return true;
  for (std::string path = file; path.size() > 1; path = parent_of(path)) {
    if (const Workspace::Written* own = workspace.written(path)) return path == file || !own->built;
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
      state.variables[name] = std::make_shared<Variable>(Variable{{item}, true});
    }
  });
}

Environment names_in_dotenv(Call& call, const std::string& file) {
  const Value stored = call.workspace().contents(call.real_path({file})).value_or(Value());
  Environment environment;
  for (const std::string_view line : text::lines(text::without_bom(stored.text))) {
    const auto head = text::split(line.substr(0, line.find('=')), " \t:?+");
    if (!head.empty() && text::contains(line, '=') && head[0][0] != '#')
      environment[std::string(head.back())] = unknown_value().text;
  }
  return environment;
}

bool is_conventional(const std::string& name) {
  const std::string spaced = spaced_words(name);
  auto words = text::split(spaced);
  if (words.size() > 1 && words[0] == "run") words.erase(words.begin());
  return !words.empty() && !has_word_from("risky_task_words", name) &&
         !has_word_from("unusual_task_words", name) &&
         (is_listed("conventional_tasks", words.front()) ||
          is_listed("conventional_task_endings", words.back()));
}

bool sounds_consequential(const Call& call) {
  if (is_listed("service_clients", call.invocation.program)) return true;
  // A wrapper's command is looked at by itself, and a test may be named after anything.
  if (text::one_of(call.invocation.rest_role, "run line") || call.invocation.does("builds"))
    return false;
  return std::ranges::any_of(
      std::span(call.words).first(std::min<size_t>(call.words.size(), 8)), [&](const Value& word) {
        const std::string name(
            base_name(word.text.substr(0, std::min<size_t>(word.text.find('='), 256))));
        const bool runs = word == call.words[0] ||
                          (!call.invocation.rest.empty() && word == call.invocation.rest[0]);
        return (runs || !text::contains(name, '.')) &&
               !text::contains_any(text::lower(word.text.substr(0, 256)), "test spec") &&
               has_word_from("consequential_words", name);
      });
}

void judge_task_name(Call& call, const Value& name, bool conventional) {
  const std::string& text = name.text;
  if (const size_t equals = text.find('='); equals != std::string::npos) {
    call.shell.assign(call.scope, text.substr(0, equals), {name.with_text(text.substr(equals + 1))},
                      true);
    return;
  }
  // A file, as in `rails test a_test.rb:12` or `ninja src/a.o`, says nothing by its name.
  if (text::contains_any(text, "/ .")) {
    if (conventional && !call.in_project(name))
      call.inspector.unfamiliar("unknown.outside-project", shown(text));
    const Entry::Kind kind =
        call.workspace().entry(call.real_path({text.substr(0, text.find(':'))})).kind;
    const bool stored =
        text[0] != ':' && (kind == Entry::Kind::file || kind == Entry::Kind::directory);
    if (stored || (!conventional && matches("*/*.*", text))) return;
    // Maven fetches a plugin that is named in full.
    if (matches("[a-z]*.*:*:*", text)) call.inspector.unfamiliar("unknown.task", shown(text));
  }
  // In :app:assembleRelease, release is a kind of build.
  std::string task = text.starts_with(':') ? text.substr(text.rfind(':') + 1) : text;
  if (task.find("Release") != std::string::npos) task = text::replace_all(task, "Release", "");
  if (has_word_from("risky_task_words", task))
    return call.inspector.raise("task.risky-name", shown(text));
  const bool unusual = !is_listed("tool_tasks", task) && has_word_from("unusual_task_words", task);
  if (unusual || !name.known() ||
      (conventional && !is_conventional(task) && !is_listed("tool_tasks", task))) {
    call.inspector.unfamiliar("unknown.task", shown(call.invocation.program + ' ' + text));
  }
}

bool names_shell(std::string_view runner) {
  return text::contains(runner, "sh") || text::contains_word(runner, "nu");
}

Task::Task(Call& call, std::string name, const std::string& file, const Values& extras)
    : call_(call),
      name_(std::move(name)),
      outer_(call.inspector.waiver),
      doubts_before_(call.inspector.doubts()) {
  Inspector& inspector = call.inspector;
  if (!Value{name_}.known())
    inspector.raise("unreadable.command", "the task is not known: " + shown(name_));
  if (is_rewritten(call, file)) {
    inspector.raise("task.rewritten", shown(name_));
  } else if (call.workspace().zone_of(file) == Zone::project && is_conventional(name_) &&
             std::ranges::all_of(extras, is_plain_argument)) {
    inspector.waiver = std::max(inspector.waiver, Waiver::unfamiliar);
  } else if (has_word_from("risky_task_words", name_) && inspector.waiver == Waiver::unfamiliar) {
    inspector.waiver = Waiver::none;
  }
}

Task::~Task() {
  call_.inspector.waiver = outer_;
  if (call_.inspector.doubts() > doubts_before_ && has_word_from("risky_task_words", name_) &&
      outer_ != Waiver::all) {
    call_.inspector.raise("task.risky-name", shown(name_));
  }
}

void Task::run(const std::string& label, const Value& text, const std::string& folder,
               const Environment& environment, Values arguments) {
  Value output;
  call_.workspace().spend(environment.size() / 4);
  arguments.insert(arguments.begin(), {name_});
  const Scope scope = with_cwd(call_.scope, folder.empty() ? unknown_value() : Value{folder});
  call_.shell.run_definition(label, text, with_environment(scope, environment),
                             std::move(arguments), {call_.io.in, &output});
  call_.taint.add(output.taint);
}

void Task::run_foreign(const std::string& label, const Value& text, const std::string& folder) {
  read_inline_code(call_, text);
  const Scoped<bool> guessing(call_.inspector.guessing, true);
  run(label, text, folder);
}

void Task::undefined() {
  if (!call_.inspector.remote && !call_.in_project({"."}))
    call_.inspector.raise("unknown.outside-project", shown(call_.scope->cwd.text));
  call_.inspector.unfamiliar("unknown.task", shown(call_.invocation.program + ' ' + name_));
}

std::optional<std::string> find_manifest(Call& call, std::string_view names, bool search_upward) {
  Workspace& workspace = call.workspace();
  for (std::string folder = call.real_path({"."}); folder.size() > 1; folder = parent_of(folder)) {
    for (const std::string_view name : text::split(names)) {
      auto file = workspace.resolve(join_path(folder, name));
      if (file && workspace.entry(*file).kind == Entry::Kind::file) return file;
    }
    if (!search_upward) break;
  }
  return std::nullopt;
}

std::optional<std::string> manifest_text(Call& call, const std::string& file) {
  const auto text = call.workspace().contents(file);
  if (text && text->taint.download)
    call.inspector.raise("download.run", call.workspace().display(file));
  if (call.workspace().written(file) != nullptr)
    call.inspector.raise("task.rewritten", call.workspace().display(file));
  if (call.workspace().zone_of(file) != Zone::project)
    call.inspector.raise("unknown.outside-project", call.workspace().display(file));
  if (text && text->known()) return text::as_typed(text->text);
  call.inspector.raise("unreadable.command",
                       "what " + call.workspace().display(file) + " will hold is not known");
  return std::nullopt;
}

Value with_arguments(std::string text, const Values& arguments) {
  Value line{std::move(text)};
  if (!arguments.empty()) line.text.resize(line.text.find_last_not_of(" \n") + 1);
  for (const Value& argument : arguments) {
    line.text += argument.opaque() ? " \"$unknown\"" : ' ' + shell_quoted(argument.text);
    line.taint.secret += argument.taint.secret;
  }
  return line;
}

}  // namespace policy
