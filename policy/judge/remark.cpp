#include "effects/catalogue.hpp"
#include "effects/task_names.hpp"
#include "policy/judge/steps.hpp"
#include "text/pattern.hpp"
#include "text/strings.hpp"

namespace policy {
namespace {

// Any name that sounds harmless passes, unless it must be `conventional`.
void judge_task_name(const Findings& findings, const std::string& name, bool conventional) {
  // In :app:assembleRelease, release is a kind of build.
  std::string task = name.starts_with(':') ? name.substr(name.rfind(':') + 1) : name;
  if (text::matches_any(
          "assemble* bundle* install* connected* package* generate* jacoco* detekt* link*", task) ||
      effects::is_conventional(task.substr(0, task.find("Release"))))
    task = text::replace_all(task, "Release", "");
  if (effects::has_word_from(effects::List::risky_task_words, task))
    return findings.raise(RuleId::task_risky_name, effects::shown(name));
  const bool unusual = effects::has_word_from(effects::List::unusual_task_words, task) ||
                       (conventional && !effects::is_conventional(task));
  if ((unusual && !effects::is_listed(effects::List::tool_tasks, task)) ||
      !effects::Value{name}.known())
    findings.unfamiliar(RuleId::unknown_task,
                        effects::shown(findings.frame.invocation.program + ' ' + name));
}

}  // namespace

void judge_remark(const Findings& findings, const effects::Remark& remark) {
  const std::string& detail = remark.detail;
  const std::string secret = findings.review.secret_in(remark.taint);
  switch (remark.sign) {
    case effects::Sign::disguised_name:
      return findings.raise(RuleId::unknown_disguise, detail);
    case effects::Sign::unresolved_read:
      return findings.unfamiliar(RuleId::unknown_path, detail);
    case effects::Sign::link_replaces:
      return findings.raise(RuleId::unknown_path, detail);
    case effects::Sign::link_leaves_project:
      return findings.unfamiliar(RuleId::unknown_outside_project, detail);
    case effects::Sign::other_project:
      return findings.raise(RuleId::unknown_outside_project, detail);
    case effects::Sign::writes_other_checkout:
      return findings.raise(RuleId::unknown_write_outside, detail);
    case effects::Sign::task_name:
    case effects::Sign::target_name:
      return judge_task_name(findings, detail, remark.sign == effects::Sign::task_name);
    case effects::Sign::prints:
      return secret.empty() ? void() : findings.raise(RuleId::secret_print, secret);
    case effects::Sign::prints_environment:
      return findings.raise(RuleId::secret_environment, detail);
    case effects::Sign::networked_code:
      return secret.empty() ? void()
                            : findings.raise(RuleId::network_credential,
                                             detail + " has secrets at hand and uses the network");
    case effects::Sign::code_reaches_out:
      return findings.unfamiliar(RuleId::code_reaches_out, detail);
    case effects::Sign::secret_in_address:
      return findings.raise(RuleId::network_credential, detail);
    case effects::Sign::uploads:
      return findings.raise(RuleId::network_upload, detail);
    case effects::Sign::remote_by_address:
      return findings.raise(RuleId::network_fetch, detail);
    case effects::Sign::package_by_address:
      return findings.raise(RuleId::package_from_address, detail);
    case effects::Sign::deletes_elsewhere:
      return findings.raise(RuleId::loss_remote, detail);
    case effects::Sign::others_work:
      findings.add_fact(detail);
      return findings.raise(RuleId::git_others_work, detail);
    case effects::Sign::publishes_secret:
      return findings.raise(RuleId::secret_published, detail);
    case effects::Sign::rewrites_branch:
      return findings.raise(RuleId::git_rewrite_remote, detail);
    case effects::Sign::rewrites_default_branch:
      return findings.raise(RuleId::git_default_branch, detail);
    case effects::Sign::awaits_commands:
      if (findings.review.call.takes_unseen_input)
        findings.raise(RuleId::unreadable_typed_input, detail);
      return;
    case effects::Sign::schedules_prompt:
      return findings.raise(RuleId::unknown_schedule, detail);
    case effects::Sign::runs_the_hook:
      return findings.raise(RuleId::guard_forged_events, detail);
    case effects::Sign::steers_the_guard:
      return findings.raise(RuleId::guard_subcommand, detail);
  }
}

}  // namespace policy
