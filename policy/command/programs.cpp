#include "policy/command/programs.hpp"

#include <algorithm>
#include <array>

#include "policy/command/call.hpp"
#include "policy/command/command_rules.hpp"
#include "policy/command/printing.hpp"
#include "policy/command/roles.hpp"
#include "policy/command/scripts.hpp"
#include "policy/path.hpp"
#include "policy/pattern.hpp"
#include "policy/tasks/task.hpp"
#include "text/strings.hpp"

namespace policy {
namespace {

struct Handler {
  std::string_view name;
  void (*handle)(Call&);
};

// With no subcommand, this program is the hook.
void handle_guard(Call& call) {
  if (!call.invocation.surely_has("--replay") && call.invocation.operands.empty())
    call.inspector.raise("guard.forged-events", "the hook itself");
  if (!std::ranges::all_of(call.words, &Value::known))
    call.inspector.raise("guard.subcommand", "its arguments are not known");
  if (!call.invocation.has("--replay"))
    call.inspector.raise("unknown.program", shown(joined(call.words).text));
}

constexpr auto kHandlerTable = std::to_array<Handler>({
    {"guard", handle_guard},
    {"shell", handle_shell},
    {"find", handle_find},
    {"xargs", handle_xargs},
    {"copy", handle_copy},
    {"move", handle_move},
    {"link", handle_link},
    {"sync", handle_sync},
    {"tar", handle_tar},
    {"dd", handle_dd},
    {"fetch", handle_fetch},
    {"mktemp", handle_mktemp},
    {"path-part", handle_path_part},
    {"git", handle_git},
    {"scripts", handle_package_scripts},
    {"make", handle_make},
    {"just", handle_just},
    {"mise", handle_mise},
});

std::string command_text(const Values& words) {
  std::string line;
  for (const Value& word : words) {
    if (line.size() < 1024) line.append(line.empty() ? "" : " ").append(word.text, 0, 1024);
  }
  return line;
}

// python3.12 is python, and mkfs.ext4 is mkfs. macOS also finds RM for rm.
std::string program_name(std::string_view typed) {
  std::string name = text::lower(base_name(typed));
  if (name.starts_with('=')) name.erase(0, 1);  // zsh looks =rm up on PATH.
  if (name.starts_with("mkfs.") || name.starts_with("newfs_")) return "mkfs";
  const std::string stem = name.substr(0, name.find_last_not_of("0123456789.-") + 1);
  return stem.size() < name.size() && is_listed("versioned_programs", stem) ? stem : name;
}

// True if the user marked the command routine.
bool apply_rules(Inspector& inspector, const Invocation& invocation, const Values& words) {
  bool routine = false;
  for (const Rule* rule : inspector.rules().command_rules(invocation.program)) {
    inspector.workspace().spend(words.size() / 8);
    if (!rule_matches(*rule, invocation, words)) continue;
    routine = routine || rule->level == Class::routine;
    inspector.raise(*rule, shown(command_text(words)));
  }
  return routine;
}

bool only_asks_for_help(const Call& call) {
  const Invocation& invocation = call.invocation;
  const std::string& last = call.words.back().text;
  if (call.words.size() == 2) return last == "--help" || last == "--version";
  if (last != "--help") return false;
  // After any word but a subcommand, --help may be just another argument.
  const auto is_plain = [](const Value& word) {
    return std::ranges::all_of(word.text, text::is_alpha);
  };
  const auto names_subcommand = [&](const Rule* rule) {
    return is_built_in(*rule) && rule->arguments.empty() &&
           rule_matches(*rule, invocation, call.words);
  };
  return call.words.size() == invocation.subcommand.size() + 2 ||
         (call.words.size() <= 4 && is_listed("help_after_any_word", invocation.program) &&
          std::all_of(call.words.begin() + 1, call.words.end() - 1, is_plain) &&
          std::ranges::any_of(call.inspector.rules().command_rules(invocation.program),
                              names_subcommand));
}

// What is not understood may still name a protected file, or hand a command on to be run.
void look_closer(Call& call) {
  call.workspace().disturb(Disturbance::contents);
  for (const Value& word : std::span(call.words).subspan(1)) {
    const size_t start = word.text.starts_with('-') ? word.text.find('=') + 1 : 0;
    if (word.text.size() < 1024 && !word.text.empty())
      call.inspector.mention(call.path(word.with_text(word.text.substr(start))));
  }

  // In `docker rm`, rm is a subcommand.
  if (call.invocation.described &&
      (call.invocation.entry == nullptr || call.invocation.unlisted.empty() ||
       call.invocation.entry->operands.empty()))
    return;
  const auto inner = std::find_if(call.words.begin() + 1, call.words.end(), [](const Value& word) {
    return is_listed("telling_programs",
                     base_name(word.text.substr(0, std::min<size_t>(word.text.find(' '), 64))));
  });
  if (inner == call.words.end()) return;
  const Scoped<bool> guessing(call.inspector.guessing, true);
  if (text::contains(inner->text, " ")) return call.shell.run_child(*inner, call.scope, {}, {});
  run_program(call.shell, {inner, call.words.end()}, call.scope, {});
}

void report_unknown_program(Call& call) {
  const Invocation& invocation = call.invocation;
  std::string name = invocation.described ? invocation.title() : call.words[0].text;
  if (!invocation.operands.empty() && matches("[a-z]*", invocation.operands[0].text) &&
      invocation.operands[0].text.find_first_of("/. =") == std::string::npos) {
    name += ' ' + invocation.operands[0].text;
  }
  auto& listed = call.inspector.assessment().unknown_programs;
  if (call.inspector.waiver == Waiver::none && !call.inspector.guessing && listed.size() < 16)
    listed.push_back(shown(name));
  call.inspector.unfamiliar("unknown.program", shown(name));
  guess_outputs(call, call.words);
  look_closer(call);
}

void check_entry(Call& call) {
  const Invocation& invocation = call.invocation;
  Inspector& inspector = call.inspector;
  if (invocation.entry->level == Class::unknown)
    inspector.raise("unknown.needs-judgement", shown(invocation.title()));
  if (invocation.unlisted_leading ||
      (!invocation.unlisted.empty() && !invocation.does("any-option"))) {
    inspector.unfamiliar("unknown.option",
                         shown(invocation.title() + ": " + invocation.unlisted[0]));
    look_closer(call);
  }
  if (invocation.does("builds") && !inspector.remote && !call.in_project({"."})) {
    inspector.raise("unknown.outside-project",
                    shown(invocation.title() + " in " + call.scope->cwd.text));
  }
  if (invocation.does("secret") && invocation.rest.empty()) {
    call.taint.secret = invocation.title();
    inspector.raise("secret.environment", invocation.title());
  }
}

void follow(Call& call) {
  const Invocation& invocation = call.invocation;
  if (invocation.hidden_subcommand)
    call.inspector.raise("unreadable.command",
                         "the subcommand of " + invocation.title() + " is not known");
  if (invocation.entry == nullptr) return report_unknown_program(call);
  const Program& entry = *invocation.entry;
  const auto roles = invocation.operand_roles();
  if (entry.handler.empty() && entry.operands.empty() && !roles.empty())
    return report_unknown_program(call);

  enter_folders(call);
  if (entry.handler != "find") check_entry(call);
  if (entry.handler.empty() && std::ranges::count(roles, "") > 0) {
    call.inspector.unfamiliar(
        "unknown.option", shown(invocation.title()) + ": more operands than it is known to take");
    look_closer(call);
  }
  apply_roles(call);
  const auto* handler = std::ranges::find(kHandlerTable, entry.handler, &Handler::name);
  if (handler != kHandlerTable.end()) handler->handle(call);
  if (invocation.does("builds") || entry.level == Class::unknown)
    call.workspace().files_unseen = true;
  if (!call.disturbs) return;
  call.workspace().disturb(invocation.does("switches")  ? Disturbance::checkout
                           : invocation.does("edits")   ? Disturbance::contents
                           : invocation.does("commits") ? Disturbance::metadata
                                                        : Disturbance::none);
}

}  // namespace

void apply_rules_to_builtin(Interpreter& shell, const Values& words) {
  Inspector& inspector = shell.inspector();
  inspector.record({Effect::Kind::run, command_text(words)});
  if (inspector.rules().command_rules(words[0].text).empty()) return;
  apply_rules(inspector, read_invocation(inspector.rules(), words[0].text, words), words);
}

void run_program(Interpreter& shell, const Values& words, const Scope& scope, Io io) {
  const auto nested = shell.deeper();
  Inspector& inspector = shell.inspector();
  const Value& typed = words.at(0);
  shell.workspace().spend(words.size());
  inspector.record({Effect::Kind::run, command_text(words)});
  if (typed.taint.download) return inspector.raise("download.run", "a download names the program");
  if (!Value{std::string(base_name(typed.text))}.known()) {
    inspector.raise("unreadable.command",
                    "the program is not known: " + shown(command_text(words)));
    return io.print(unknown_value());
  }

  const bool is_guard =
      text::contains(typed.text, "/") && !inspector.remote &&
      shell.workspace().resolve(path_from(scope, typed).text) == shell.workspace().places().program;
  Call call{shell,
            inspector,
            words,
            read_invocation(inspector.rules(),
                            is_guard ? "jev-autopilot" : program_name(typed.text), words),
            scope,
            io};
  for (const Value& word : words) call.taint.add(word.taint);
  if (call.taint.secret.starts_with('$'))
    inspector.unfamiliar("secret.variable", call.taint.secret);
  if (io.in != nullptr) call.taint.add(io.in->taint);

  const bool installed = is_guard || is_installed_program(call);
  if (!installed || !only_asks_for_help(call)) {
    const bool marked = apply_rules(inspector, call.invocation, words);
    const bool stands_out = inspector.waiver == Waiver::unfamiliar && sounds_consequential(call);
    const Scoped<Waiver> waived(inspector.waiver, marked       ? Waiver::all
                                                  : stands_out ? Waiver::none
                                                               : inspector.waiver);
    if (installed || !run_program_file(call)) follow(call);
  }
  if (io.out != nullptr) io.print(output_of(call));
}

}  // namespace policy
