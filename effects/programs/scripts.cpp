#include "effects/programs/scripts.hpp"

#include <algorithm>

#include "effects/catalogue.hpp"
#include "effects/programs/languages.hpp"
#include "effects/programs/marks.hpp"
#include "effects/programs/roles.hpp"
#include "effects/programs/task_run.hpp"
#include "effects/shell/launch.hpp"
#include "os/path.hpp"
#include "project/work.hpp"
#include "text/pattern.hpp"
#include "text/strings.hpp"

namespace effects {
namespace {

bool is_shell_script(std::string_view text) {
  if (!text.starts_with("#!")) return !text::contains(text.substr(0, 1024), {"\0", 1});
  const auto words = text::split(text.substr(2, text.find('\n') - 2), " \t\r/");
  return std::ranges::any_of(
      words, [](std::string_view word) { return text::one_of(word, "sh bash zsh dash ksh"); });
}

// The text of a script that is about to run; nothing if there is no more to follow.
std::optional<Value> script_text(ProgramCall& call, const Value& file) {
  Value text = stored_text(call, file);
  const std::string real = call.real_path(file);
  if (text.taint.download) {
    call.plan().opaque(Cause::downloaded_code, is_input(file)
                                                   ? call.invocation.program + " is fed a download"
                                                   : shown(file.text));
    return std::nullopt;
  }
  if (call.plan().remote()) return std::nullopt;
  if (is_input(file) && !text.file.empty() && !call.in_project({text.file})) {
    call.plan().opaque(Cause::foreign_code, shown(text.file));
  }
  if (is_input(file) || call.files().written(real) != nullptr) return text;
  if (real.empty()) {
    call.plan().opaque(Cause::hidden_command, "the script is not known: " + shown(file.text));
  } else if (!text.known() || !call.in_project(file)) {
    call.plan().opaque(text.known() ? Cause::foreign_code : Cause::unread_program,
                       shown(file.text));
  }
  if (text.known()) return text;
  call.drift().disturb(Disturbance::contents);
  return std::nullopt;
}

// dash has no (( )) or [[ ]], so there a > between them writes a file.
void check_plain_shell(ProgramCall& call, const Value& script) {
  if (!text::one_of(call.invocation.program, "sh dash ash") &&
      !script.text.starts_with("#!/bin/sh"))
    return;
  for (const std::string_view line : text::split(script.text, "\n")) {
    if (text::matches_any(R"(((*>*))*|*[!$]((*>*))*|*\[\[ *>* ]]*)", line.substr(0, 512), "|"))
      return call.plan().opaque(Cause::unlisted_changes, shown(line));
  }
}

// Written by the line itself, a script is held to the same standard as the line.
void run_shell_script(ProgramCall& call, const Values& words, Value text) {
  const std::string real = call.real_path(words[0]);
  check_plain_shell(call, text);
  Value output;
  const Io io{is_input(words[0]) ? nullptr : call.io.in, &output};
  if (is_input(words[0]) || call.files().written(real) != nullptr) {
    call.shell.run_child(text, call.scope, words, io);
  } else {
    const std::string_view name = os::base_name(real);
    const TaskRun task(call, std::string(name.substr(0, name.rfind('.'))), real,
                       {words.begin() + 1, words.end()});
    text.text = text::as_typed(text.text);
    call.shell.run_definition(call.layout().display(real), text, call.scope, words, io);
  }
  call.output = std::move(output);
}

void survey_script(ProgramCall& call, const Value& file, const Value& text) {
  call.plan().define(shown(file.text), text.text);
  if (!call.forecast.known.surveys_scripts || call.plan().frame().guessed) return;
  const auto survey = call.plan().enter({.kind = Frame::Kind::survey, .name = shown(file.text)});
  read_inline_code(call, text);
}

}  // namespace

Value stored_text(ProgramCall& call, const Value& file) {
  Value content = call.read(file);
  if (!content.file.empty() && content.taint.secret.empty() &&
      !call.will().is_private(is_input(file) ? Value{content.file} : call.path(file))) {
    content.text = call.files().contents(content.file).value_or(unknown_value()).text;
  }
  return content;
}

bool is_installed_program(ProgramCall& call) {
  const Value& typed = call.words[0];
  if (!text::contains(typed.text, "/")) return true;
  const std::string real = call.real_path(typed);
  if (!typed.known() || call.files().written(real) != nullptr || call.files().was_downloaded(real))
    return false;
  const std::string named = os::normal_path("/", call.path(typed).text);
  if (is_listed(List::system_folders, os::parent_of(named)) && !text::contains(typed.text, ".."))
    return true;
  return is_listed(List::project_tools, named) && call.in_project({os::parent_of(named)});
}

bool run_program_file(ProgramCall& call) {
  const Value& file = call.words[0];
  if (!file.known()) {
    call.plan().opaque(Cause::unread_program, shown(file.text));
    return false;
  }
  const std::string real = call.real_path(file);
  const bool own = call.files().written(real) != nullptr;
  mark_program_file(call, file);
  const std::optional<Value> text = script_text(call, file);
  if (text && text->known() && is_shell_script(text->text)) {
    run_shell_script(call, call.words, *text);
    return true;
  }
  if (text && text->known() && text->text.starts_with("#!"))
    own ? read_inline_code(call, *text) : survey_script(call, file, *text);
  // What a compiler wrote cannot be read either, but its source was never the guard's to read.
  if (text && own && text->opaque() && !call.files().written(real)->built) {
    call.plan().opaque(Cause::hidden_command, "the same line writes " + shown(file.text));
  }
  call.plan().opaque(Cause::unread_program, shown(file.text));
  return false;
}

void run_interpreted(ProgramCall& call, const Value& file) {
  if (is_listed(List::code_addresses, text::lower(file.text)))
    call.plan().opaque(Cause::foreign_program, shown(file.text));
  call.plan().opaque(Cause::unread_program, shown(call.invocation.program + ' ' + file.text));
  const bool own = is_input(file) || call.files().written(call.real_path(file)) != nullptr;
  mark_program_file(call, file);
  if (const auto text = script_text(call, file)) {
    if (own || !call.in_project(file)) read_inline_code(call, *text);
    if (!own) survey_script(call, file, *text);
  }
  for (const Value& word : std::span(call.invocation.rest).subspan(1)) {
    const size_t start = word.text.starts_with('-') ? word.text.find('=') + 1 : 0;
    call.will().mention(call.path(word.with_text(word.text.substr(start))));
  }
  guess_outputs(call, call.invocation.rest);
  call.drift().disturb(Disturbance::contents);
}

Flow source_script(Interpreter& shell, const Values& operands, const Scope& scope, Io io) {
  if (operands.empty()) return Flow::either({scope});
  const Invocation builtin;
  ProgramCall call{{shell.forecast}, shell, operands, builtin, scope, io};
  const Value& file = operands[0];
  const std::string real = call.real_path(file);
  const bool own = is_input(file) || call.files().written(real) != nullptr;
  if (project::is_precious(os::base_name(real))) call.plan().note_settings(real);
  // These only set up the environment, in ways that are long and not worth following.
  if (!own && is_listed(List::environment_scripts, os::normal_path("/", call.path(file).text))) {
    if (!call.in_project(file) && !file.text.ends_with("/.cargo/env"))
      call.plan().opaque(Cause::foreign_code, shown(file.text));
    if (!file.text.ends_with("/bin/activate")) return Flow::either({scope});
    const Scope activated =
        with_variable(scope, "VIRTUAL_ENV", {{{os::parent_of(os::parent_of(real))}}, true});
    return {{activated}, call.files().exists(real) ? Worlds() : Worlds{scope}};
  }
  const auto text = script_text(call, file);
  if (!text) return Flow::either({scope});
  if (own) return shell.run_text(*text, scope, io);
  if (call.drift().level == Disturbance::checkout)
    call.plan().opaque(Cause::rewritten_task, shown(file.text));
  return shell.run_sourced(call.layout().display(real), *text, scope, io);
}

void handle_shell(ProgramCall& call) {
  const Invocation& invocation = call.invocation;
  Values words = invocation.rest;
  // bash +x -c TEXT
  while (!words.empty() && words[0].text.starts_with('+')) {
    call.plan().opaque(Cause::hidden_command, shown(invocation.program + ' ' + words[0].text));
    words.erase(words.begin());
  }
  if (invocation.surely_has("-n") && !invocation.has("-i")) return;
  if (invocation.has("-c") && !words.empty()) {
    check_plain_shell(call, words[0]);
    Value output;
    call.shell.run_child(words[0], call.scope, {words.begin() + 1, words.end()},
                         {call.io.in, &output});
    call.output = std::move(output);
    return;
  }
  if (words.empty() || invocation.has("-s")) {
    if (call.io.in == nullptr)
      return call.plan().opaque(Cause::foreign_program, "an interactive " + invocation.program);
    words.insert(words.begin(), {"-"});
  }
  mark_program_file(call, words[0]);
  if (const auto text = script_text(call, words[0])) run_shell_script(call, words, *text);
}

}  // namespace effects
