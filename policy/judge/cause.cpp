#include "policy/judge/steps.hpp"

namespace policy {
namespace {

constexpr size_t kMostUnknownPrograms = 16;

void note_unknown_program(const Findings& findings, const std::string& name) {
  auto& listed = findings.review.judgement.unknown_programs;
  if (findings.waiver == Waiver::none && !findings.frame.guessed &&
      listed.size() < kMostUnknownPrograms)
    listed.push_back(name);
  findings.unfamiliar(RuleId::unknown_program, name);
}

}  // namespace

void judge_cause(const Findings& findings, const effects::Opaque& opaque) {
  const std::string& detail = opaque.detail;
  switch (opaque.cause) {
    // These are ordinary work, which a checkpoint covers.
    case effects::Cause::project_code:
    case effects::Cause::unlisted_changes:
      return;
    case effects::Cause::input:
      return findings.raise(RuleId::unreadable_input, detail);
    case effects::Cause::syntax:
      return findings.raise(RuleId::unreadable_syntax, detail);
    case effects::Cause::language:
      return findings.raise(RuleId::unreadable_language, detail);
    case effects::Cause::limit:
      return findings.raise(RuleId::unreadable_limit, detail);
    case effects::Cause::hidden_command:
      return findings.raise(RuleId::unreadable_command, detail);
    case effects::Cause::downloaded_code:
      return findings.raise(RuleId::download_run, detail);
    case effects::Cause::unlisted_program:
      return note_unknown_program(findings, detail);
    case effects::Cause::unread_program:
      return findings.unfamiliar(RuleId::unknown_program, detail);
    case effects::Cause::foreign_program:
      return findings.raise(RuleId::unknown_program, detail);
    case effects::Cause::open_ended:
      return findings.raise(RuleId::unknown_needs_judgement, detail);
    case effects::Cause::foreign_code:
      return findings.unfamiliar(RuleId::unknown_outside_project, detail);
    case effects::Cause::other_tool:
      return findings.raise(RuleId::unknown_tool, detail);
    case effects::Cause::unlisted_option:
      return findings.unfamiliar(RuleId::unknown_option, detail);
    case effects::Cause::diverting_option:
      return findings.raise(RuleId::unknown_option, detail);
    case effects::Cause::variable:
    case effects::Cause::build_variable:
    case effects::Cause::project_variable:
      return findings.unfamiliar(RuleId::unknown_variable, detail);
    case effects::Cause::hidden_assignment:
      return findings.raise(RuleId::unknown_shell, detail);
    case effects::Cause::shell_setting:
      return findings.unfamiliar(RuleId::unknown_shell, detail);
    case effects::Cause::inline_code:
      return findings.raise(RuleId::unknown_code, detail);
    case effects::Cause::deleting_code:
      return findings.raise(RuleId::code_deletes, detail);
    case effects::Cause::wiping_code:
      return findings.raise(RuleId::database_destroy, detail);
    case effects::Cause::unread_filter:
      return findings.unfamiliar(RuleId::unknown_code, detail);
    case effects::Cause::undefined_task:
      return findings.unfamiliar(RuleId::unknown_task, detail);
    case effects::Cause::unread_task:
      return findings.raise(RuleId::unknown_task, detail);
    case effects::Cause::rewritten_task:
      return findings.raise(RuleId::task_rewritten, detail);
    case effects::Cause::unresolved_path:
      return findings.unfamiliar(RuleId::unknown_path, detail);
    case effects::Cause::unresolved_target:
      return findings.raise(RuleId::loss_unresolved_target, detail);
    case effects::Cause::empty_files:
      return findings.raise(RuleId::unknown_path, detail);
  }
}

}  // namespace policy
