#include <algorithm>

#include "effects/catalogue.hpp"
#include "effects/path.hpp"
#include "effects/task_names.hpp"
#include "policy/judge/steps.hpp"
#include "policy/rules/command_rules.hpp"
#include "text/strings.hpp"

namespace policy {
namespace {

// Whether a command is too much to let pass inside a test or a build: `kamal deploy`, or
// `node reset-db.js`.
bool sounds_consequential(const effects::Invocation& invocation, const effects::Values& words) {
  if (is_listed(effects::List::service_clients, invocation.program)) return true;
  // A wrapper's command is looked at by itself, and a test may be named after anything.
  if (is_one_of(invocation.rest_role, effects::Role::run, effects::Role::line) ||
      invocation.does(effects::Trait::builds))
    return false;
  return std::ranges::any_of(
      std::span(words).first(std::min<size_t>(words.size(), 8)), [&](const effects::Value& word) {
        const std::string name(
            effects::base_name(word.text.substr(0, std::min<size_t>(word.text.find('='), 256))));
        const bool runs =
            word == words[0] || (!invocation.rest.empty() && word == invocation.rest[0]);
        return (runs || !text::contains(name, '.')) &&
               !text::contains_any(text::lower(word.text.substr(0, 256)), "test spec") &&
               has_word_from(effects::List::consequential_words, name);
      });
}

// True if the user marked the command routine.
bool apply_command_rules(const Findings& findings, const effects::Invocation& invocation) {
  bool routine = false;
  for (const Rule* rule : findings.review.rules.command_rules(invocation.program)) {
    if (!rule_matches(*rule, invocation, findings.frame.words)) continue;
    routine = routine || rule->level == Class::routine;
    findings.raise(*rule, effects::shown(command_text(findings.frame.words)));
  }
  return routine;
}

}  // namespace

// A rule names subcommands that no pack describes, as in `gh repo delete --help`.
bool only_prints_help(const Findings& findings) {
  const effects::Frame& frame = findings.frame;
  if (frame.help != effects::Frame::Help::perhaps)
    return frame.help == effects::Frame::Help::surely;
  return std::ranges::any_of(findings.review.rules.command_rules(frame.invocation.program),
                             [&](const Rule* rule) {
                               return is_built_in(*rule) && rule->arguments.empty() &&
                                      rule_matches(*rule, frame.invocation, frame.words);
                             });
}

Waiver judge_command(const Findings& findings) {
  const effects::Frame& frame = findings.frame;
  const Rulebook& rules = findings.review.rules;
  if (frame.kind == effects::Frame::Kind::builtin &&
      !rules.command_rules(frame.words[0].text).empty())
    apply_command_rules(findings,
                        read_invocation(rules.added.programs, frame.words[0].text, frame.words));
  if (!frame.secret_variable.empty())
    findings.unfamiliar(RuleId::secret_variable, frame.secret_variable);
  if (frame.invocation.program.empty() || only_prints_help(findings)) return findings.waiver;
  if (apply_command_rules(findings, frame.invocation)) return Waiver::all;
  const bool stands_out =
      findings.waiver == Waiver::unfamiliar && sounds_consequential(frame.invocation, frame.words);
  return stands_out ? Waiver::none : findings.waiver;
}

}  // namespace policy
