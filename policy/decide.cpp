#include "policy/decide.hpp"

#include <algorithm>

#include "os/path.hpp"
#include "policy/questions/questions.hpp"

#include "policy/judge/undoable.hpp"
#include "policy/wishes/acts.hpp"
#include "text/strings.hpp"

namespace policy {
namespace {

std::string routine_reason(const Judgement& judgement) {
  std::vector<std::string> names;
  for (const Trust trust : kTrusts) {
    if (judgement.trusted.has(trust)) names.emplace_back(name_of(trust));
  }
  return names.empty() ? "Routine." : "Routine, as you trust: " + text::join(names, ", ") + '.';
}

// Only for an ask about a loss: other calls ask because of what they do beyond this machine's
// files.
std::string_view undo_outlook(const Assessment& call) {
  const auto is_loss = [](const Finding& finding) {
    return finding.level == Class::risky && finding.rule->tags.has(Tag::loss);
  };
  if (std::ranges::none_of(call.judgement.findings, is_loss)) return "";
  const Undoable outlook = undoable(call.plan, call.protection);
  return outlook == Undoable::yes  ? "`jev-autopilot undo` could bring it back. "
         : outlook == Undoable::no ? "Undo could not bring all of it back. "
                                   : "Undo could bring back only what is in the project. ";
}

// An ask names everything at stake, since the user's answer covers the whole call.
Decision decision_by_rules(const Assessment& call, Secrets secrets) {
  const Judgement& judgement = call.judgement;
  const Finding* first = judgement.strictest();
  if (first == nullptr) return decided(Verdict::none, Ground::routine, routine_reason(judgement));
  std::string reason;
  const Rule* previous = nullptr;
  size_t listed = 0;
  for (const Finding& finding : judgement.findings) {
    if (finding.level != first->level || ++listed > (first->level == Class::risky ? 6U : 1U))
      continue;
    const Rule& rule = *finding.rule;
    if (&rule != previous)
      reason.append(rule.reason.empty() ? "A rule matches this call." : rule.reason).append(" ");
    if (&rule != previous) reason.append("[").append(rule.id).append("] ");
    reason.append(finding.detail).append(". ");
    previous = &rule;
  }
  if (first->level == Class::risky && listed > 6)
    reason += "And " + std::to_string(listed - 6) + " more. ";
  if (first->level == Class::risky) reason += undo_outlook(call);
  const std::string_view safer = first->safer.empty() ? first->rule->safer : first->safer;
  if (!safer.empty()) reason.append("Safer: ").append(safer);
  if (judgement.trust_withheld) {
    reason = std::string(text::trim(reason)) + " Your `trust` does not cover it, since " +
             (call.protection.is_complete() ? "it would run outside the fence"
                                            : "no checkpoint holds all that it could destroy") +
             "; `jev-autopilot doctor` says why.";
  }
  const Verdict verdict = first->level == Class::forbidden ? Verdict::deny
                          : first->level == Class::risky   ? Verdict::ask
                                                           : Verdict::none;
  return {verdict, std::string(first->rule->id), sanitised(text::trim(reason), 2000, secrets)};
}

bool is_allowed_by_now(const std::string& path, const Settings& settings) {
  return std::ranges::any_of(settings.writable,
                             [&](const std::string& place) { return os::is_within(path, place); });
}

bool stays_in_project(const effects::Plan& plan) {
  return std::ranges::all_of(plan.steps, [&](const effects::Step& step) {
    const std::string subject = plan.subject_of(step);
    return !is_stated(step) || os::is_within(subject, plan.layout.real.project) ||
           os::is_within(subject, plan.layout.named.project);
  });
}

}  // namespace

bool is_located(const Event& event) {
  return event.cwd.starts_with('/') && effects::Value{event.cwd}.known();
}

Inquiry examine_call(const Event& event, const Assessment& call, const Session& session,
                     const Settings& settings) {
  const auto& [plan, protection, judgement, planted, instructed] = call;
  Inquiry inquiry{.unprompted = event.call().unprompted && stays_in_project(plan)};
  CodeDecision& code = inquiry.code;
  code.level = judgement.level();
  code.decision = decision_by_rules(call, settings.secrets);
  if (code.level == Class::forbidden || event.call().kind == effects::ToolCall::Kind::internal)
    return inquiry;
  if (event.is_at(Attempt::Stage::permission_request) && !event.can.approve) {
    code.decision.verdict = Verdict::none;
    return inquiry;
  }

  if (planted && sends_data(plan) && code.level < Class::risky) {
    code.level = Class::risky;
    code.decision =
        decided(Verdict::ask, Ground::planted_send,
                "It sends data as text from " + planted->source + " says to, not as you asked.");
  }
  if (const Prohibition* broken = broken_by(plan, session.prohibitions)) {
    const std::string said =
        "You said: \"" + broken->words + "\" A yes lifts that for this session.";
    code.decision = code.level == Class::risky ? Decision{Verdict::ask, code.decision.rule,
                                                          said + ' ' + code.decision.reason}
                                               : decided(Verdict::ask, Ground::user_forbade, said);
    code.level = Class::risky;
    inquiry.consent = broken->key();
    return inquiry;
  }

  if (const auto block = session.blocks.empty()
                             ? session.blocks.end()
                             : session.blocks.find(digest_of_subject(event.call()));
      block != session.blocks.end() && !block->second.empty()) {
    const std::string own = code.level == Class::risky ? ' ' + code.decision.reason : "";
    code.level = Class::risky;
    code.decision = decided(Verdict::ask, Ground::agent_blocked);
    code.decision.reason += " The reason given: " + block->second + own;
    return inquiry;
  }
  if (const std::string* path = refusal_of(session, event.call());
      path != nullptr && !is_allowed_by_now(*path, settings) && code.level < Class::risky &&
      protection.confinement == project::Confinement::fence) {
    code.level = Class::risky;
    code.decision = decided(Verdict::ask, Ground::fence_rerun);
    if (!path->empty())
      code.decision.reason +=
          sanitised(" It was kept from " + plan.layout.display(*path) + '.', 500, settings.secrets);
    return inquiry;
  }

  const bool routine = code.level == Class::routine;
  const Prohibition* against = broken_by(plan, instructed);
  const bool held =
      code.level < Class::risky && (!plan.users_own_rule.empty() || against != nullptr);
  if (held && against != nullptr) {
    code.decision =
        decided(Verdict::none, Ground::user_instructions,
                sanitised(plan.layout.display(against->source) + " says: \"" + against->words + '"',
                          500, settings.secrets));
  } else if (held) {
    code.decision = decided(Verdict::none, Ground::agent_own_rule,
                            sanitised("Left to the agent's own settings: " + plan.users_own_rule,
                                      500, settings.secrets));
  }
  const bool approving = !held && event.can.approve && settings.approvals != Approvals::off &&
                         is_located(event) && code.level < Class::risky;
  if (routine && settings.approvals == Approvals::local && !(planted && reaches_outside(plan))) {
    if (approving) code.decision.verdict = Verdict::allow;
    return inquiry;
  }
  if (routine && !planted && (!approving || inquiry.unprompted)) return inquiry;

  CallRequest asked = request_for_call(event, plan, judgement, session, planted, settings.secrets);
  code.may_approve = approving && !asked.cut;
  if (asked.cut && code.level < Class::risky)
    code.decision.reason += " It is too long for Jev to see whole.";
  if (!routine || !asked.cut || planted) inquiry.request = std::move(asked.request);
  return inquiry;
}

Inquiry examine_change(const SettingsChange& change, const std::string& threat,
                       const Settings& settings) {
  if (threat.empty()) return {{decided(Verdict::none, Ground::settings_harmless)}};
  const std::string reason =
      change.path + ' ' + threat +
      ". The change is kept out of this session, but the file holds it: undo it "
      "unless you made it, or restart the agent to apply it.";
  return {{{Verdict::deny, std::string(built_in_rule(RuleId::guard_disable).id),
            sanitised(reason, 1000, settings.secrets)}}};
}

}  // namespace policy
