#include "effects/programs/roles.hpp"

#include <algorithm>

#include "effects/catalogue.hpp"
#include "effects/files/braces.hpp"
#include "effects/programs/languages.hpp"
#include "effects/programs/network.hpp"
#include "effects/programs/scripts.hpp"
#include "effects/programs/search.hpp"
#include "effects/programs/task_run.hpp"
#include "effects/shell/launch.hpp"
#include "effects/shell/printing.hpp"
#include "os/path.hpp"
#include "text/pattern.hpp"
#include "text/strings.hpp"

namespace effects {
namespace {

struct Argument {
  Role role;
  const Value& value;
};

std::vector<Argument> option_values(const Invocation& invocation) {
  std::vector<Argument> arguments;
  for (const auto* options : {&invocation.leading, &invocation.options}) {
    for (const Option& option : *options) {
      if (option.value && option.role != Role::none)
        arguments.push_back({option.role, *option.value});
    }
  }
  return arguments;
}

// Runs `body` with the scope that the program's children get: another machine's, for ssh.
template <typename Body>
void start_child(ProgramCall& call, Body body) {
  const bool remote = call.invocation.does(Trait::remote);
  std::optional<Scoped<size_t>> elsewhere;
  if (remote) elsewhere.emplace(call.plan().enter({Frame::Kind::remote}));
  Value output = call.output.value_or(Value());
  body(remote
           ? std::make_shared<ShellState>(ShellState{.cwd = unknown_value(), .arguments = {{"sh"}}})
           : call.scope,
       Io{call.io.in, &output});
  output.taint.download = output.taint.download || call.invocation.does(Trait::downloads);
  call.output = std::move(output);
}

void run_as_shell(ProgramCall& call, const Value& text) {
  start_child(call, [&](const Scope& scope, Io io) { call.shell.run_child(text, scope, {}, io); });
}

// firebase-tools, netlify-cli, aws-cdk and @railway/cli are run under shorter names.
std::string program_of_package(std::string_view package) {
  const std::string_view name = os::base_name(package);
  for (const std::string_view shorter :
       {name.substr(name.starts_with("aws-") ? 4 : 0),
        name == "cli" ? text::trim(package.substr(0, package.find('/')), "@")
                      : name.substr(0, name.rfind('-')),
        name.substr(0, name.ends_with("cli") ? name.size() - 3 : 0)}) {
    const bool is_tool =
        is_listed(List::service_clients, shorter) || is_listed(List::deploy_tools, shorter);
    if (is_tool && text::matches_any("cli *-cli *-tools aws-cdk awscli", name))
      return std::string(shorter);
  }
  return std::string(name);
}

// npx and `python -m` fetch or import a name rather than find it on PATH.
void run_wrapped(ProgramCall& call, Values words) {
  const std::string_view only = call.invocation.entry->only;
  if (!only.empty()) {
    std::string& name = words[0].text;
    const auto list = only[0] == '@' ? word_named<List>(only.substr(1)) : std::nullopt;
    const bool trusted = text::matches_any(list ? patterns_in(*list) : only, name);
    const std::string detail = shown(call.invocation.title() + ' ' + name);
    name = program_of_package(name.substr(0, name.find_first_of("@=", 1)));
    // A task may run what its project has installed, but not fetch a stranger's code.
    const bool fetches = !trusted && call.invocation.does(Trait::fetches) &&
                         !find_manifest(call, "node_modules/.bin/" + name, true);
    if (fetches) call.plan().opaque(Cause::foreign_program, detail);
    if (!trusted) call.plan().opaque(Cause::unread_program, detail);
  }
  if (call.invocation.does(Trait::packages)) return run_in_packages(call, words);
  start_child(call, [&](const Scope& scope, Io io) { run_program(call.shell, words, scope, io); });
}

// A file that the program loads as code or as settings that can name code.
void load_config(ProgramCall& call, const Value& name) {
  const Value path = name.with_text(name.text.substr(0, name.text.find("::")));
  if (call.read(path).taint.download) call.plan().opaque(Cause::downloaded_code, shown(name.text));
  const bool is_no_file = is_listed(List::code_addresses, text::trim(name.text)) ||
                          text::trim(name.text).starts_with('{');
  if (!call.plan().remote() && (!call.in_project(path) || is_no_file)) {
    call.plan().opaque(Cause::foreign_code, shown(name.text));
  }
}

// Build tools take paths inside other values, as in --report=xml:PATH, and pass words on to tests.
void check_embedded_path(ProgramCall& call, const Value& value) {
  for (const std::string_view piece :
       text::split(std::string_view(value.text).substr(0, 4096), ":=;, ")) {
    if (!piece.starts_with('/') && !piece.starts_with('.')) continue;
    const Value path = call.path({std::string(piece)});
    call.will().mention(path, Mention::listed);
    const std::string real = call.real_path(path);
    const std::string top = real.substr(0, real.find('/', 1));
    // In a temporary folder, a new name can only be for output; an old one may be code.
    const Zone zone = call.layout().zone_of(real);
    if (zone == Zone::temporary
            ? call.files().exists(real)
            : zone == Zone::outside && top != real && call.files().exists(top)) {
      call.plan().opaque(Cause::foreign_code, shown(piece));
    }
  }
}

// HEAD:path reads a file; anything else is a revision, or a path that may be a secret's.
void read_revision(ProgramCall& call, const Value& value) {
  if (text::matches_any(":!* :^* :(*exclude*)*", value.text)) return;
  const auto shows_no_text = [](const Option& option) {
    return text::matches_any(
        "--oneline --all --format --pretty --date --follow --stat --name-only --name-status "
        "--diff-filter --full-history --reverse --graph --count -n -[0-9]*",
        option.name);
  };
  if (text::matches_any("git log|git rev-list", call.invocation.title(), "|") &&
      call.invocation.unlisted.empty() &&
      std::ranges::all_of(call.invocation.options, shows_no_text))
    return;
  const size_t colon = value.text.rfind(':');
  const bool bare_name = !text::contains_any(value.text, ". / :");
  if (value.opaque() || (bare_name && !call.files().exists(call.real_path(value)))) return;
  if (colon != std::string::npos && !value.text.starts_with(":(")) {
    call.read(value.with_text("./" + value.text.substr(colon + 1)));
  } else if (!text::contains(value.text, "..") || text::contains_any(value.text, "../ /..")) {
    call.read(value);
  }
}

void take_input(ProgramCall& call, const Argument& argument) {
  const auto& [role, value] = argument;
  if (role == Role::read && prints_only_names(call, value)) {
    call.will().read_names(call.path(value).text);
  } else if (is_one_of(role, Role::read, Role::edit)) {
    call.read(value);
  }
  if (role == Role::read && is_listed(List::prints_files, call.invocation.program))
    read_searched_secrets(call, value, {{""}});
  if (role == Role::read && is_listed(List::archivers, call.invocation.program) &&
      call.is_directory(value))
    call.will().pass_on(call.real_path(value), Passing::packed, call.invocation.values_of("-x"));
  if (role == Role::task || role == Role::target) follow_task_name(call, value, role == Role::task);
  if (role == Role::text && call.invocation.does(Trait::builds)) check_embedded_path(call, value);
  if (role == Role::named) call.will().mention(call.path(value));
  if (role == Role::list) call.will().list(call.path(value));
  if (role == Role::glob && !value.text.starts_with('!'))
    call.will().read_matching(call.scope->cwd, value.text);
  if (role == Role::config) load_config(call, value);
  if (role == Role::revision) read_revision(call, value);
  if (role == Role::remote_name && (!value.known() || text::contains_any(value.text, ": /")))
    call.plan().remark(Sign::remote_by_address, shown(value.text));
  if (role == Role::sed) read_sed(call, value);
  if (role == Role::awk) read_awk(call, value);
  if (role == Role::jq) read_jq(call, value);
  if (role == Role::sql) read_sql(call, value);
  if (role == Role::sql_file) read_sql(call, stored_text(call, value));
  if (role == Role::code) read_inline_code(call, value);
  if (role == Role::package && text::contains_any(value.text, ":// git+ github: git@"))
    call.plan().remark(Sign::package_by_address, shown(value.text));
  if (role == Role::assign) {
    const size_t equals = value.text.find('=');
    call.scope = call.shell.assign(call.scope, value.text.substr(0, equals),
                                   {value.with_text(value.text.substr(equals + 1))}, true);
  }
  if (role == Role::shell) run_as_shell(call, value);
}

Writing writing_of(Role role, const Invocation& invocation) {
  if (role == Role::create) return Writing::create;
  if (is_one_of(role, Role::mkdir, Role::fill)) return Writing::folder;
  if (role == Role::edit) return Writing::edit;
  if (role == Role::append || invocation.has("--append")) return Writing::append;
  return invocation.does(Trait::builds) ? Writing::output : Writing::replace;
}

void make_change(ProgramCall& call, const Argument& argument) {
  const auto& [role, value] = argument;
  if (const size_t colon = value.text.find(':'); role == Role::report && colon != std::string::npos)
    return make_change(call, {Role::write, value.with_text(value.text.substr(colon + 1))});
  // SQLite makes the file of a database that is not there.
  if (role == Role::read && call.invocation.does(Trait::database) && value.known() &&
      !text::contains(value.text, ':') && !call.invocation.has("-readonly") &&
      !call.files().exists(call.real_path(value)))
    return call.will().write_assumed(call.path(value), Writing::create);
  if (!is_one_of(role, Role::write, Role::append, Role::edit, Role::create, Role::mkdir, Role::fill,
                 Role::delete_, Role::chmod) ||
      value.text.empty())
    return;
  if (value.text == "-" && role != Role::delete_) return;
  const Invocation& invocation = call.invocation;
  Value path = call.path(value);
  // A formatter given some files of a folder does no more than if it were given the folder.
  const size_t hole = path.text.find(kAnyPath);
  if (role == Role::edit && invocation.does(Trait::builds) && !invocation.does(Trait::shallow) &&
      hole != std::string::npos && !text::contains(path.text.substr(hole), ".."))
    path.text.resize(hole);
  const bool recursive = !invocation.does(Trait::shallow) || invocation.has("-r -R --recursive");
  if (role == Role::delete_ && invocation.does(Trait::overwrites))
    call.will().write(path, Writing::replace);
  if (role == Role::delete_) return call.will().remove(path, recursive);
  if (role == Role::chmod) return call.will().change_mode(path, recursive);
  // `mkdir -p a/../b` makes a too.
  if (const size_t up = value.text.rfind("/.."); role == Role::mkdir && up != std::string::npos)
    make_change(call, {role, value.with_text(value.text.substr(0, up))});
  // The folder that is there now may be gone by then, as when git has emptied it.
  if (role == Role::mkdir && invocation.has("--mode") && call.is_directory(value) &&
      call.drift().level > Disturbance::none)
    call.will().change_mode(path, false);
  if (role == Role::fill) call.drift().files_unseen = true;
  if (role == Role::fill && call.is_directory(value))
    call.will().write_invented(
        path.with_text(os::join_path(path.text, std::string{kAnyWord} + ".new")), Writing::create);
  const Value content = output_of(call);
  const Writing mode = writing_of(role, invocation);
  const bool tells =
      role == Role::write && invocation.entry->prints == name_of(Output::input) && call.io.certain;
  const Value text = tells ? content : unknown_value(content.taint);
  if (role != Role::edit) return call.will().write(path, mode, text);
  call.will().write_over(path, mode, text);
  if (invocation.does(Trait::overwrites)) call.will().change_mode(path, false);
  for (const Value& suffix : invocation.values_of("--in-place")) {
    if (!suffix.text.empty() && !text::contains_any(suffix.text, "/ *"))
      call.will().write_over(path.with_text(path.text + suffix.text), Writing::output, text);
  }
  if (call.is_directory(value)) call.drift().disturb(Disturbance::contents);
  // A formatter picks its own files in a folder, and a search may hand it one.
  if ((call.is_directory(value) || !value.known() || call.may_appear(value)) &&
      !invocation.does(Trait::shallow))
    call.plan().opaque(Cause::unlisted_changes, shown(invocation.title()));
}

// Formatters and cleaners that match patterns themselves also expand '{src,../lib}/**'.
void change_alternatives(ProgramCall& call, const Argument& argument) {
  const auto& [role, value] = argument;
  if (!is_one_of(role, Role::edit, Role::delete_) || !text::matches("*{*,*}*", value.text) ||
      call.files().exists(call.real_path(value)))
    return;
  const auto unsure = call.plan().perhaps();
  for (std::string& alternative : expand_braces(value.text))
    make_change(call, {role, value.with_text(std::move(alternative))});
}

void search(ProgramCall& call, const std::vector<Argument>& arguments) {
  const Invocation& invocation = call.invocation;
  Values patterns = invocation.values_of("--regexp");
  if (patterns.empty() && !invocation.operands.empty()) patterns = {invocation.operands[0]};
  bool given = false;
  for (const auto& [role, place] : std::span(arguments).last(invocation.operands.size())) {
    if (role != Role::read) continue;
    given = true;
    read_searched_secrets(call, place, patterns);
  }
  if (!given && !could_find(invocation, patterns, "./.env")) call.taint.hidden = false;
  if (given || call.io.in != nullptr) return;
  call.read({"."});
  read_searched_secrets(call, {"."}, patterns);
}

// An edit in place that keeps little of the file is an overwrite.
void check_sweeping_edits(ProgramCall& call, const std::vector<Argument>& arguments) {
  if (std::ranges::none_of(arguments, [&](const Argument& script) {
        return script.role == Role::sed && sed_discards_input(call.invocation, script.value);
      }))
    return;
  for (const auto& [role, file] : arguments) {
    if (role == Role::edit) call.will().write(call.path(file), Writing::replace);
  }
}

// `env -S` splits only the option's value. The words after it stay whole.
Value line_of(const Invocation& invocation) {
  Values words = invocation.rest;
  for (size_t i = 1; invocation.program == "env" && i < words.size(); ++i)
    words[i].text = single_quoted(words[i].text);
  return joined(words);
}

// With no script and no code, an interpreter or a database client runs what it is fed.
void run_input(ProgramCall& call, const std::vector<Argument>& arguments) {
  const Invocation& invocation = call.invocation;
  const auto given = [&](Role role) {
    return std::ranges::count(arguments, role, &Argument::role) > 0;
  };
  if (invocation.does(Trait::database) && call.io.in != nullptr)
    read_sql(call, stored_text(call, {"-"}));
  if (!invocation.rest.empty() || given(Role::code)) return;
  if (invocation.does(Trait::remote) && call.io.in != nullptr && !call.io.in->opaque())
    run_as_shell(call, *call.io.in);
  if (!invocation.does(Trait::interpreter) || invocation.has("-V --version") || given(Role::read))
    return;
  if (call.io.in != nullptr) return read_inline_code(call, stored_text(call, {"-"}));
  call.plan().opaque(Cause::unread_program, invocation.title());
}

}  // namespace

void expand_tildes(ProgramCall& call, Invocation& invocation) {
  const auto expand = [&](Role role, Value& value) {
    // A report is FORMAT:PATH.
    const size_t at = role == Role::report ? value.text.find(':') + 1 : 0;
    if (!text::matches_any("~ ~/*", std::string_view(value.text).substr(at)) ||
        call.plan().remote() ||
        !is_one_of(role, Role::list, Role::read, Role::write, Role::report, Role::append,
                   Role::edit, Role::create, Role::mkdir, Role::fill, Role::delete_, Role::chmod,
                   Role::dir, Role::config, Role::upload, Role::sql_file) ||
        call.is_directory({"~"}))
      return;
    // A program that does not expand it works on a new folder of that name.
    if (!is_one_of(role, Role::list, Role::read))
      call.plan().opaque(Cause::unlisted_changes, shown(value.text));
    value.text.replace(at, 1, call.layout().named.home);
  };
  for (auto* options : {&invocation.leading, &invocation.options}) {
    for (Option& option : *options) {
      if (option.value) expand(option.role, *option.value);
    }
  }
  const auto roles = invocation.operand_roles();
  for (size_t i = 0; i < roles.size(); ++i) expand(roles[i], invocation.operands[i]);
}

void enter_folders(ProgramCall& call) {
  for (const auto& [role, folder] : option_values(call.invocation)) {
    if (role != Role::dir) continue;
    const std::string real = call.real_path(folder);
    call.scope = with_cwd(call.scope, {real.empty() ? call.path(folder).text : real});
    call.will().list(call.scope->cwd);
  }
}

void guess_outputs(ProgramCall& call, std::span<const Value> words) {
  if (call.plan().frame().guessed) return;
  for (size_t i = 0; i < words.size(); ++i) {
    const std::string_view option =
        std::string_view(words[i].text).substr(0, words[i].text.find('='));
    const bool attached = option.size() < words[i].text.size();
    if (!is_listed(List::output_options, option) || (!attached && i + 1 == words.size())) continue;
    const Value file = attached ? Value{words[i].text.substr(option.size() + 1)} : words[i + 1];
    if (call.files().entry(call.real_path(file)).kind == Entry::Kind::file && call.in_project(file))
      call.will().write_assumed(call.path(file));
  }
}

void apply_roles(ProgramCall& call) {
  const Invocation& invocation = call.invocation;
  std::vector<Argument> arguments = option_values(invocation);
  const auto roles = invocation.operand_roles();
  for (size_t i = 0; i < roles.size(); ++i) arguments.push_back({roles[i], invocation.operands[i]});

  for (const Argument& argument : arguments) take_input(call, argument);
  if (invocation.does(Trait::searches)) search(call, arguments);
  run_input(call, arguments);
  if (invocation.does(Trait::network)) {
    // The clients of clouds put a file's content in place of such a word.
    for (const Value& word : invocation.operands) {
      if (text::matches_any("file://* fileb://*", word.text))
        call.read(word.with_text(word.text.substr(word.text.find("//") + 2)));
    }
    TransferReader transfer(call);
    for (const Argument& argument : arguments) transfer.add(argument.role, argument.value);
    transfer.finish();
  }
  if (invocation.does(Trait::downloads)) call.taint.download = true;
  if (invocation.entry->handler != Handler::xargs &&
      invocation.entry->handler != Handler::parallel &&
      invocation.entry->handler != Handler::shell) {
    if (invocation.rest_role == Role::run) run_wrapped(call, invocation.rest);
    if (invocation.rest_role == Role::line) run_as_shell(call, line_of(invocation));
    if (invocation.rest_role == Role::script) run_interpreted(call, invocation.rest[0]);
  }
  check_sweeping_edits(call, arguments);
  for (const Argument& argument : arguments) {
    change_alternatives(call, argument);
    make_change(call, argument);
  }
}

}  // namespace effects
