// One run of a program: from its words to its entry in the packs, and from there to steps.
#include "effects/shell/launch.hpp"

#include <algorithm>
#include <array>

#include "effects/catalogue.hpp"
#include "effects/programs/call.hpp"
#include "effects/programs/marks.hpp"
#include "effects/programs/roles.hpp"
#include "effects/programs/scripts.hpp"
#include "effects/shell/printing.hpp"
#include "os/path.hpp"
#include "text/pattern.hpp"
#include "text/strings.hpp"

namespace effects {
namespace {

// With no subcommand, this program is the hook.
void handle_guard(ProgramCall& call) {
  if (!call.invocation.surely_has("--replay") && call.invocation.operands.empty())
    call.plan().remark(Sign::runs_the_hook, "the hook itself");
  if (!std::ranges::all_of(call.words, &Value::known))
    call.plan().remark(Sign::steers_the_guard, "its arguments are not known");
  if (!call.invocation.has("--replay"))
    call.plan().opaque(Cause::foreign_program, shown(joined(call.words).text));
}

void run_handler(ProgramCall& call) {
  switch (call.invocation.entry->handler) {
    case Handler::none:
      return;
    case Handler::guard:
      return handle_guard(call);
    case Handler::shell:
      return handle_shell(call);
    case Handler::find:
      return handle_find(call);
    case Handler::xargs:
      return handle_xargs(call);
    case Handler::parallel:
      return handle_parallel(call);
    case Handler::copy:
      return handle_copy(call);
    case Handler::move:
      return handle_move(call);
    case Handler::link:
      return handle_link(call);
    case Handler::sync:
      return handle_sync(call);
    case Handler::tar:
      return handle_tar(call);
    case Handler::compress:
      return handle_compress(call);
    case Handler::dd:
      return handle_dd(call);
    case Handler::fetch:
      return handle_fetch(call);
    case Handler::mktemp:
      return handle_mktemp(call);
    case Handler::lsof:
      return handle_lsof(call);
    case Handler::path_part:
      return handle_path_part(call);
    case Handler::git:
      return handle_git(call);
    case Handler::scripts:
      return handle_package_scripts(call);
    case Handler::make:
      return handle_make(call);
    case Handler::just:
      return handle_just(call);
    case Handler::mise:
      return handle_mise(call);
  }
}

// python3.12 is python, mkfs.ext4 is mkfs, git.exe is git, gchmod is chmod and
// arm-none-eabi-gcc is gcc. macOS also finds RM for rm.
std::string program_name(std::string_view typed) {
  std::string name = text::lower(os::base_name(typed));
  if (name.starts_with('=')) name.erase(0, 1);  // zsh looks =rm up on PATH.
  if (text::matches_any("?*.exe ?*.cmd ?*.bat ?*.com", name)) name.resize(name.size() - 4);
  if (name.starts_with('g') && is_listed(List::gnu_programs, name.substr(1))) name.erase(0, 1);
  if (is_listed(List::cross_toolchains, name)) name.erase(0, name.rfind('-') + 1);
  if (name == "hub") return "git";
  if (name.starts_with("mkfs.") || name.starts_with("newfs_")) return "mkfs";
  const std::string stem = name.substr(0, name.find_last_not_of("0123456789.-") + 1);
  return stem.size() < name.size() && is_listed(List::versioned_programs, stem) ? stem : name;
}

Frame::Help help_asked_by(const ProgramCall& call) {
  using enum Frame::Help;
  const Values& words = call.words;
  const std::string& last = words.back().text;
  if (words.size() == 2) return last == "--help" || last == "--version" ? surely : no;
  if (last != "--help") return no;
  if (words.size() == call.invocation.subcommand.size() + 2) return surely;
  // After any word but a subcommand, --help may be just another argument.
  const auto is_plain = [](const Value& word) {
    return std::ranges::all_of(word.text, text::is_alpha);
  };
  return words.size() <= 4 && is_listed(List::help_after_any_word, call.invocation.program) &&
                 std::all_of(words.begin() + 1, words.end() - 1, is_plain)
             ? perhaps
             : no;
}

// What is not understood may still name a protected file, or hand a command on to be run.
void look_closer(ProgramCall& call) {
  call.drift().disturb(Disturbance::contents);
  for (const Value& word : std::span(call.words).subspan(1)) {
    const size_t start = word.text.starts_with('-') ? word.text.find('=') + 1 : 0;
    if (word.text.size() < 1024 && !word.text.empty())
      call.will().mention(call.path(word.with_text(word.text.substr(start))));
  }

  // In `docker rm`, rm is a subcommand.
  if (call.invocation.described &&
      (call.invocation.entry == nullptr || call.invocation.unlisted.empty() ||
       call.invocation.entry->operands.empty()))
    return;
  const auto inner = std::find_if(call.words.begin() + 1, call.words.end(), [](const Value& word) {
    return is_listed(List::telling_programs,
                     os::base_name(word.text.substr(0, std::min<size_t>(word.text.find(' '), 64))));
  });
  if (inner == call.words.end()) return;
  const auto guess = call.plan().enter({Frame::Kind::guess});
  if (text::contains(inner->text, " ")) return call.shell.run_child(*inner, call.scope, {}, {});
  run_program(call.shell, {inner, call.words.end()}, call.scope, {});
}

void report_unknown_program(ProgramCall& call) {
  const Invocation& invocation = call.invocation;
  std::string name = invocation.described ? invocation.title() : call.words[0].text;
  if (!invocation.operands.empty() && text::matches("[a-z]*", invocation.operands[0].text) &&
      invocation.operands[0].text.find_first_of("/. =") == std::string::npos) {
    name += ' ' + invocation.operands[0].text;
  }
  call.plan().opaque(Cause::unlisted_program, shown(name));
  guess_outputs(call, call.words);
  look_closer(call);
}

void check_entry(ProgramCall& call) {
  const Invocation& invocation = call.invocation;
  if (invocation.entry->open_ended)
    call.plan().opaque(Cause::open_ended, shown(invocation.title()));
  if (invocation.unlisted_leading ||
      (!invocation.unlisted.empty() && !invocation.does(Trait::any_option))) {
    call.plan().opaque(Cause::unlisted_option,
                       shown(invocation.title() + ": " + invocation.unlisted[0]));
    look_closer(call);
  }
  if (invocation.does(Trait::builds) && !call.plan().remote() && !call.in_project({"."})) {
    call.plan().remark(Sign::other_project,
                       shown(invocation.title() + " in " + call.scope->cwd.text));
  }
  if (invocation.does(Trait::secret) && invocation.rest.empty()) {
    call.taint.secret = invocation.title();
    call.plan().remark(Sign::prints_environment, invocation.title());
    for (const Value& name : invocation.program == "printenv" && call.io.out == nullptr
                                 ? invocation.operands
                                 : Values()) {
      if (is_secret_variable(name.text))
        call.plan().remark(Sign::prints, "", {.secret = '$' + name.text});
    }
  }
}

void follow(ProgramCall& call) {
  const Invocation& invocation = call.invocation;
  if (invocation.hidden_subcommand)
    call.plan().opaque(Cause::hidden_command,
                       "the subcommand of " + invocation.title() + " is not known");
  if (invocation.entry == nullptr) return report_unknown_program(call);
  const Program& entry = *invocation.entry;
  const auto roles = invocation.operand_roles();
  if (entry.handler == Handler::none && entry.operands.empty() && !roles.empty())
    return report_unknown_program(call);

  enter_folders(call);
  if (entry.handler != Handler::find) check_entry(call);
  if (entry.handler == Handler::none && std::ranges::count(roles, Role::none) > 0) {
    call.plan().opaque(Cause::unlisted_option,
                       shown(invocation.title()) + ": more operands than it is known to take");
    look_closer(call);
  }
  apply_roles(call);
  run_handler(call);
  const bool edits = invocation.does(Trait::edits) || invocation.does(Trait::switches);
  if (invocation.does(Trait::builds) && !invocation.does(Trait::standalone)) {
    call.plan().opaque(Cause::project_code, shown(invocation.title()));
  } else if (edits && !call.changes_listed && !entry.open_ended) {
    call.plan().opaque(Cause::unlisted_changes, shown(invocation.title()));
  }
  if (invocation.does(Trait::builds) || entry.open_ended) call.drift().files_unseen = true;
  if (invocation.does(Trait::switches) && entry.handler != Handler::git) {
    call.drift().branch_changed = true;
    call.drift().new_branch.clear();
  }
  if (!call.disturbs) return;
  call.drift().disturb(invocation.does(Trait::switches)  ? Disturbance::checkout
                       : invocation.does(Trait::edits)   ? Disturbance::contents
                       : invocation.does(Trait::commits) ? Disturbance::metadata
                                                         : Disturbance::none);
}

}  // namespace

namespace {

bool awaits_commands(const Values& words) {
  const std::string program = program_name(words[0].text);
  const auto opens = [&](const Value& word) {
    return is_listed(List::prompt_words, program + '@' + word.text.substr(0, 16));
  };
  if (std::ranges::any_of(std::span(words).first(std::min<size_t>(words.size(), 3)), opens))
    return std::ranges::none_of(words, [](const Value& word) {
      return text::matches_any("-c -[a-z]c -[a-z][a-z]c --command* --run --help --version",
                               word.text);
    });
  if (!is_listed(List::command_prompts, program)) return false;
  bool given_work = false;
  for (const Value& word : std::span(words).subspan(1)) {
    if (!given_work && text::one_of(word.text, "-i -s --interactive")) return true;
    given_work = given_work || !word.text.starts_with('-') ||
                 text::one_of(word.text, "--version -V -v --help -h --test");
  }
  return !given_work;
}

}  // namespace

void run_program(Interpreter& shell, const Values& words, const Scope& scope, Io io) {
  const auto nested = shell.deeper();
  const Value& typed = words.at(0);
  shell.spend(words.size());
  const auto inside = shell.plan().enter({.kind = Frame::Kind::program, .words = words});
  Frame& frame = shell.plan().frame();
  shell.plan().add(Effect::run);
  // git-reset is git reset.
  if (const std::string name = program_name(typed.text);
      name.starts_with("git-") && is_listed(List::git_commands, name.substr(4))) {
    Values spaced{{"git"}, {name.substr(4)}};
    spaced.insert(spaced.end(), words.begin() + 1, words.end());
    shell.plan().opaque(Cause::unread_program, shown(typed.text));
    return run_program(shell, spaced, scope, io);
  }
  if (typed.taint.download)
    return shell.plan().opaque(Cause::downloaded_code, "a download names the program");
  if (is_listed(List::code_addresses, text::lower(typed.text)))
    return shell.plan().opaque(Cause::foreign_program, shown(typed.text));
  if (!Value{std::string(os::base_name(typed.text))}.known()) {
    shell.plan().opaque(Cause::hidden_command,
                        "the program is not known: " + shown(command_text(words)));
    return io.print(unknown_value());
  }

  if (io.in == nullptr && awaits_commands(words))
    shell.plan().remark(Sign::awaits_commands, shown(typed.text));
  const bool is_guard =
      text::contains(typed.text, "/") && !shell.plan().remote() &&
      shell.files().resolve(path_from(scope, typed).text) == shell.layout().real.program;
  frame.invocation = read_invocation(shell.forecast.known.programs,
                                     is_guard ? "jev-autopilot" : program_name(typed.text), words);
  ProgramCall call{{shell.forecast}, shell, words, frame.invocation, scope, io};
  expand_tildes(call, frame.invocation);
  for (const Value& word : words) call.taint.add(word.taint);
  if (call.taint.secret.starts_with('$')) frame.secret_variable = call.taint.secret;
  if (io.in != nullptr) call.taint.add(io.in->taint);

  const bool installed = is_guard || is_installed_program(call);
  mark_surroundings(call, installed);
  if (installed) frame.help = help_asked_by(call);
  if (frame.help != Frame::Help::surely && (installed || !run_program_file(call))) follow(call);
  if (io.out != nullptr) io.print(output_of(call));
}

}  // namespace effects
