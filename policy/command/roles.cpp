#include "policy/command/roles.hpp"

#include <algorithm>

#include "policy/command/languages.hpp"
#include "policy/command/network.hpp"
#include "policy/command/printing.hpp"
#include "policy/command/programs.hpp"
#include "policy/command/scripts.hpp"
#include "policy/command/search.hpp"
#include "policy/path.hpp"
#include "policy/pattern.hpp"
#include "policy/tasks/task.hpp"
#include "text/strings.hpp"

namespace policy {
namespace {

struct Argument {
  std::string_view role;
  const Value& value;
};

std::vector<Argument> option_values(const Invocation& invocation) {
  std::vector<Argument> arguments;
  for (const auto* options : {&invocation.leading, &invocation.options}) {
    for (const Option& option : *options) {
      if (option.value && !option.role.empty()) arguments.push_back({option.role, *option.value});
    }
  }
  return arguments;
}

// Runs `body` with the scope that the program's children get: another machine's, for ssh.
template <typename Body>
void start_child(Call& call, Body body) {
  const bool remote = call.invocation.does("remote");
  const Scoped<bool> elsewhere(call.inspector.remote, call.inspector.remote || remote);
  Value output = call.output.value_or(Value());
  body(remote
           ? std::make_shared<ShellState>(ShellState{.cwd = unknown_value(), .arguments = {{"sh"}}})
           : call.scope,
       Io{call.io.in, &output});
  output.taint.download = output.taint.download || call.invocation.does("downloads");
  call.output = std::move(output);
}

void run_as_shell(Call& call, const Value& text) {
  start_child(call, [&](const Scope& scope, Io io) { call.shell.run_child(text, scope, {}, io); });
}

// npx and `python -m` fetch or import a name rather than find it on PATH.
void run_wrapped(Call& call, Values words) {
  const std::string_view only = call.invocation.entry->only;
  if (!only.empty()) {
    std::string& name = words[0].text;
    const bool trusted = only[0] == '@' ? is_listed(only.substr(1), name) : matches_any(only, name);
    const std::string detail = shown(call.invocation.title() + ' ' + name);
    name = std::string(base_name(name.substr(0, name.find_first_of("@=", 1))));
    // A task may run what its project has installed, but not fetch a stranger's code.
    const bool fetches = !trusted && call.invocation.does("fetches") &&
                         !find_manifest(call, "node_modules/.bin/" + name, true);
    if (fetches) call.inspector.raise("unknown.program", detail);
    if (!trusted) call.inspector.unfamiliar("unknown.program", detail);
  }
  if (call.invocation.does("packages")) return run_in_packages(call, words);
  start_child(call, [&](const Scope& scope, Io io) { run_program(call.shell, words, scope, io); });
}

// A file that the program loads as code or as settings that can name code.
void load_config(Call& call, const Value& name) {
  const Value path = name.with_text(name.text.substr(0, name.text.find("::")));
  if (call.read(path).taint.download) call.inspector.raise("download.run", shown(name.text));
  const bool is_no_file = matches_any("*://* npm:* jsr:* data:* {*", text::trim(name.text));
  if (!call.inspector.remote && (!call.in_project(path) || is_no_file)) {
    call.inspector.unfamiliar("unknown.outside-project", shown(name.text));
  }
}

// Build tools take paths inside other values, as in --report=xml:PATH, and pass words on to tests.
void check_embedded_path(Call& call, const Value& value) {
  for (const std::string_view piece :
       text::split(std::string_view(value.text).substr(0, 4096), ":=;, ")) {
    if (!piece.starts_with('/') && !piece.starts_with('.')) continue;
    const Value path = call.path({std::string(piece)});
    call.inspector.mention(path, Effect::Kind::list);
    const std::string real = call.real_path(path);
    const std::string top = real.substr(0, real.find('/', 1));
    // In a temporary folder, a new name can only be for output; an old one may be code.
    const Zone zone = call.workspace().zone_of(real);
    if (zone == Zone::temporary
            ? call.workspace().exists(real)
            : zone == Zone::outside && top != real && call.workspace().exists(top)) {
      call.inspector.unfamiliar("unknown.outside-project", shown(piece));
    }
  }
}

// HEAD:path reads a file; anything else is a revision, or a path that may be a secret's.
void read_revision(Call& call, const Value& value) {
  if (matches_any(":!* :^* :(*exclude*)*", value.text)) return;
  const size_t colon = value.text.rfind(':');
  const bool bare_name = !text::contains_any(value.text, ". / :");
  if (value.opaque() || (bare_name && !call.workspace().exists(call.real_path(value)))) return;
  if (colon != std::string::npos && !value.text.starts_with(":(")) {
    call.read(value.with_text("./" + value.text.substr(colon + 1)));
  } else if (!text::contains(value.text, "..") || text::contains_any(value.text, "../ /..")) {
    call.read(value);
  }
}

void take_input(Call& call, const Argument& argument) {
  const auto& [role, value] = argument;
  if ((role == "read" && !prints_only_names(call, value)) || role == "edit") call.read(value);
  if (role == "read" && is_listed("prints_files", call.invocation.program))
    read_searched_secrets(call, value, {{""}});
  if (role == "task" || role == "target") judge_task_name(call, value, role == "task");
  if (role == "text" && call.invocation.does("builds")) check_embedded_path(call, value);
  if (role == "named") call.inspector.mention(call.path(value));
  if (role == "list") call.inspector.list(call.path(value));
  if (role == "glob" && !value.text.starts_with('!'))
    call.inspector.read_matching(call.scope->cwd, value.text);
  if (role == "config") load_config(call, value);
  if (role == "revision") read_revision(call, value);
  if (role == "remote-name" && (!value.known() || text::contains_any(value.text, ": /")))
    call.inspector.raise("network.fetch", shown(value.text));
  if (role == "sed") read_sed(call, value);
  if (role == "awk") read_awk(call, value);
  if (role == "jq") read_jq(call, value);
  if (role == "sql") read_sql(call, value);
  if (role == "sql-file") read_sql(call, stored_text(call, value));
  if (role == "code") read_inline_code(call, value);
  if (role == "package" && text::contains_any(value.text, ":// git+ github: git@"))
    call.inspector.raise("package.from-address", shown(value.text));
  if (role == "assign") {
    const size_t equals = value.text.find('=');
    call.scope = call.shell.assign(call.scope, value.text.substr(0, equals),
                                   {value.with_text(value.text.substr(equals + 1))}, true);
  }
  if (role == "shell") run_as_shell(call, value);
}

void make_change(Call& call, const Argument& argument) {
  const auto& [role, value] = argument;
  if (const size_t colon = value.text.find(':'); role == "report" && colon != std::string::npos)
    return make_change(call, {"write", value.with_text(value.text.substr(colon + 1))});
  if (!text::one_of(role, "write append edit create mkdir fill delete chmod") || value.text.empty())
    return;
  if (value.text == "-" && role != "delete") return;
  const Invocation& invocation = call.invocation;
  Value path = call.path(value);
  // A formatter given some files of a folder does no more than if it were given the folder.
  const size_t hole = path.text.find(kAnyPath);
  if (role == "edit" && invocation.does("builds") && hole != std::string::npos &&
      !text::contains(path.text.substr(hole), ".."))
    path.text.resize(hole);
  const bool recursive = !invocation.does("shallow") || invocation.has("-r -R --recursive");
  if (role == "delete") return call.inspector.remove(path, recursive);
  if (role == "chmod") return call.inspector.change_mode(path, recursive);
  if (role == "fill") call.workspace().files_unseen = true;
  if (role == "fill" && call.is_directory(value))
    call.inspector.write(path.with_text(join_path(path.text, std::string{kAnyWord} + ".new")),
                         WriteMode::create);
  const Value content = output_of(call);
  const bool appends = invocation.has("--append");
  const WriteMode mode = role == "create"                   ? WriteMode::create
                         : text::one_of(role, "mkdir fill") ? WriteMode::folder
                         : role != "write" || appends       ? WriteMode::modify
                         : invocation.does("builds")        ? WriteMode::output
                                                            : WriteMode::replace;
  const bool tells = role == "write" && invocation.entry->prints == "input" && call.io.certain;
  call.inspector.write(path, mode, tells ? content : unknown_value(content.taint));
  if (role == "edit" && call.is_directory(value)) call.workspace().disturb(Disturbance::contents);
}

void search(Call& call, const std::vector<Argument>& arguments) {
  const Invocation& invocation = call.invocation;
  Values patterns = invocation.values_of("--regexp");
  if (patterns.empty() && !invocation.operands.empty()) patterns = {invocation.operands[0]};
  bool given = false;
  for (const auto& [role, place] : std::span(arguments).last(invocation.operands.size())) {
    if (role != "read") continue;
    given = true;
    read_searched_secrets(call, place, patterns);
  }
  if (!given && !could_find(invocation, patterns, "./.env")) call.taint.hidden = false;
  if (given || call.io.in != nullptr) return;
  call.read({"."});
  read_searched_secrets(call, {"."}, patterns);
}

// An edit in place that keeps little of the file is an overwrite.
void check_sweeping_edits(Call& call, const std::vector<Argument>& arguments) {
  if (std::ranges::none_of(arguments, [&](const Argument& script) {
        return script.role == "sed" && sed_discards_input(call.invocation, script.value);
      }))
    return;
  for (const auto& [role, file] : arguments) {
    if (role == "edit") call.inspector.write(call.path(file), WriteMode::replace);
  }
}

// With no script and no code, an interpreter or a database client runs what it is fed.
void run_input(Call& call, const std::vector<Argument>& arguments) {
  const Invocation& invocation = call.invocation;
  const auto given = [&](std::string_view role) {
    return std::ranges::count(arguments, role, &Argument::role) > 0;
  };
  if (invocation.does("database") && call.io.in != nullptr)
    read_sql(call, stored_text(call, {"-"}));
  if (!invocation.rest.empty() || given("code")) return;
  if (invocation.does("remote") && call.io.in != nullptr && !call.io.in->opaque())
    run_as_shell(call, *call.io.in);
  if (!invocation.does("interpreter") || invocation.has("-V --version") || given("read")) return;
  if (call.io.in != nullptr) return read_inline_code(call, stored_text(call, {"-"}));
  call.inspector.unfamiliar("unknown.program", invocation.title());
}

}  // namespace

void enter_folders(Call& call) {
  for (const auto& [role, folder] : option_values(call.invocation)) {
    if (role != "dir") continue;
    const std::string real = call.real_path(folder);
    call.scope = with_cwd(call.scope, {real.empty() ? call.path(folder).text : real});
    call.inspector.list(call.scope->cwd);
  }
}

void guess_outputs(Call& call, std::span<const Value> words) {
  if (call.inspector.waiver != Waiver::none || call.inspector.guessing) return;
  for (size_t i = 0; i < words.size(); ++i) {
    const std::string_view option =
        std::string_view(words[i].text).substr(0, words[i].text.find('='));
    const bool attached = option.size() < words[i].text.size();
    if (!is_listed("output_options", option) || (!attached && i + 1 == words.size())) continue;
    const Value file = attached ? Value{words[i].text.substr(option.size() + 1)} : words[i + 1];
    if (call.workspace().entry(call.real_path(file)).kind == Entry::Kind::file &&
        call.in_project(file))
      call.inspector.write(call.path(file), WriteMode::output);
  }
}

void apply_roles(Call& call) {
  const Invocation& invocation = call.invocation;
  std::vector<Argument> arguments = option_values(invocation);
  const auto roles = invocation.operand_roles();
  for (size_t i = 0; i < roles.size(); ++i) arguments.push_back({roles[i], invocation.operands[i]});

  for (const Argument& argument : arguments) take_input(call, argument);
  if (invocation.does("searches")) search(call, arguments);
  run_input(call, arguments);
  if (invocation.does("network")) {
    // The clients of clouds put a file's content in place of such a word.
    for (const Value& word : invocation.operands) {
      if (matches_any("file://* fileb://*", word.text))
        call.read(word.with_text(word.text.substr(word.text.find("//") + 2)));
    }
    Transfer transfer(call);
    for (const Argument& argument : arguments) transfer.add(argument.role, argument.value);
    transfer.report();
  }
  if (invocation.does("downloads")) call.taint.download = true;
  if (invocation.entry->handler != "xargs" && invocation.entry->handler != "shell") {
    if (invocation.rest_role == "run") run_wrapped(call, invocation.rest);
    if (invocation.rest_role == "line") run_as_shell(call, joined(invocation.rest));
    if (invocation.rest_role == "script") run_interpreted(call, invocation.rest[0]);
  }
  check_sweeping_edits(call, arguments);
  for (const Argument& argument : arguments) make_change(call, argument);
}

}  // namespace policy
