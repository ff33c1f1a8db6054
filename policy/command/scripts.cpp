#include "policy/command/scripts.hpp"

#include <algorithm>

#include "policy/command/languages.hpp"
#include "policy/command/roles.hpp"
#include "policy/path.hpp"
#include "policy/pattern.hpp"
#include "policy/tasks/task.hpp"
#include "text/strings.hpp"

namespace policy {
namespace {

bool is_shell_script(std::string_view text) {
  if (!text.starts_with("#!")) return !text::contains(text.substr(0, 1024), {"\0", 1});
  const auto words = text::split(text.substr(2, text.find('\n') - 2), " \t\r/");
  return std::ranges::any_of(
      words, [](std::string_view word) { return text::one_of(word, "sh bash zsh dash ksh"); });
}

// The text of a script that is about to run; nothing if there is no more to follow.
std::optional<Value> script_text(Call& call, const Value& file) {
  Value text = stored_text(call, file);
  const std::string real = call.real_path(file);
  if (text.taint.download) {
    call.inspector.raise("download.run", is_input(file)
                                             ? call.invocation.program + " is fed a download"
                                             : shown(file.text));
    return std::nullopt;
  }
  if (call.inspector.remote) return std::nullopt;
  if (is_input(file) && !text.file.empty() && !call.in_project({text.file})) {
    call.inspector.unfamiliar("unknown.outside-project", shown(text.file));
  }
  if (is_input(file) || call.workspace().written(real) != nullptr) return text;
  if (real.empty()) {
    call.inspector.raise("unreadable.command", "the script is not known: " + shown(file.text));
  } else if (!text.known() || !call.in_project(file)) {
    call.inspector.unfamiliar(text.known() ? "unknown.outside-project" : "unknown.program",
                              shown(file.text));
  }
  if (text.known()) return text;
  call.workspace().disturb(Disturbance::contents);
  return std::nullopt;
}

// Written by the line itself, a script is held to the same standard as the line.
void run_shell_script(Call& call, const Values& words, Value text) {
  const std::string real = call.real_path(words[0]);
  Value output;
  const Io io{is_input(words[0]) ? nullptr : call.io.in, &output};
  if (is_input(words[0]) || call.workspace().written(real) != nullptr) {
    call.shell.run_child(text, call.scope, words, io);
  } else {
    const std::string_view name = base_name(real);
    const Task task(call, std::string(name.substr(0, name.rfind('.'))), real,
                    {words.begin() + 1, words.end()});
    text.text = text::as_typed(text.text);
    call.shell.run_definition(call.workspace().display(real), text, call.scope, words, io);
  }
  call.output = std::move(output);
}

}  // namespace

Value stored_text(Call& call, const Value& file) {
  Value content = call.read(file);
  if (!content.file.empty() && content.taint.secret.empty()) {
    content.text = call.workspace().contents(content.file).value_or(unknown_value()).text;
  }
  return content;
}

bool is_installed_program(Call& call) {
  const Value& typed = call.words[0];
  if (!text::contains(typed.text, "/")) return true;
  const std::string real = call.real_path(typed);
  if (!typed.known() || call.workspace().written(real) != nullptr ||
      call.workspace().was_downloaded(real))
    return false;
  const std::string named = normal_path("/", call.path(typed).text);
  if (is_listed("system_folders", parent_of(named)) && !text::contains(typed.text, ".."))
    return true;
  return is_listed("project_tools", named) && call.in_project({parent_of(named)});
}

bool run_program_file(Call& call) {
  const Value& file = call.words[0];
  if (!file.known()) {
    call.inspector.unfamiliar("unknown.program", shown(file.text));
    return false;
  }
  const std::string real = call.real_path(file);
  const bool own = call.workspace().written(real) != nullptr;
  const std::optional<Value> text = script_text(call, file);
  if (text && text->known() && is_shell_script(text->text)) {
    run_shell_script(call, call.words, *text);
    return true;
  }
  if (text && text->known() && text->text.starts_with("#!"))
    own ? read_inline_code(call, *text)
        : call.inspector.record_definition(shown(file.text), text->text);
  // What a compiler wrote cannot be read either, but its source was never the guard's to read.
  if (text && own && text->opaque() && !call.workspace().written(real)->built) {
    call.inspector.raise("unreadable.command", "the same line writes " + shown(file.text));
  }
  call.inspector.unfamiliar("unknown.program", shown(file.text));
  return false;
}

void run_interpreted(Call& call, const Value& file) {
  call.inspector.unfamiliar("unknown.program", shown(call.invocation.program + ' ' + file.text));
  const bool own = is_input(file) || call.workspace().written(call.real_path(file)) != nullptr;
  if (const auto text = script_text(call, file)) {
    if (own || !call.in_project(file)) read_inline_code(call, *text);
    if (!own) call.inspector.record_definition(shown(file.text), text->text);
  }
  for (const Value& word : std::span(call.invocation.rest).subspan(1))
    call.inspector.mention(call.path(word));
  guess_outputs(call, call.invocation.rest);
  call.workspace().disturb(Disturbance::contents);
}

Flow source_script(Interpreter& shell, const Values& operands, const Scope& scope, Io io) {
  if (operands.empty()) return Flow::either({scope});
  Call call{shell, shell.inspector(), operands, {}, scope, io};
  const Value& file = operands[0];
  const std::string real = call.real_path(file);
  const bool own = is_input(file) || call.workspace().written(real) != nullptr;
  // These only set up the environment, in ways that are long and not worth following.
  if (!own && is_listed("environment_scripts", normal_path("/", call.path(file).text))) {
    if (!call.in_project(file) && !file.text.ends_with("/.cargo/env"))
      call.inspector.unfamiliar("unknown.outside-project", shown(file.text));
    return Flow::either({scope});
  }
  const auto text = script_text(call, file);
  if (!text) return Flow::either({scope});
  if (own) return shell.run_text(*text, scope, io);
  if (call.workspace().disturbance() == Disturbance::checkout)
    call.inspector.raise("task.rewritten", shown(file.text));
  return shell.run_sourced(call.workspace().display(real), *text, scope, io);
}

void handle_shell(Call& call) {
  const Invocation& invocation = call.invocation;
  Values words = invocation.rest;
  // bash +x -c TEXT
  while (!words.empty() && words[0].text.starts_with('+')) {
    call.inspector.raise("unreadable.command", shown(invocation.program + ' ' + words[0].text));
    words.erase(words.begin());
  }
  if (invocation.surely_has("-n") && !invocation.has("-i")) return;
  if (invocation.has("-c") && !words.empty()) {
    Value output;
    call.shell.run_child(words[0], call.scope, {words.begin() + 1, words.end()},
                         {call.io.in, &output});
    call.output = std::move(output);
    return;
  }
  if (words.empty() || invocation.has("-s")) {
    if (call.io.in == nullptr)
      return call.inspector.raise("unknown.program", "an interactive " + invocation.program);
    words.insert(words.begin(), {"-"});
  }
  if (const auto text = script_text(call, words[0])) run_shell_script(call, words, *text);
}

}  // namespace policy
