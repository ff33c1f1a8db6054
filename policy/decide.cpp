#include "policy/decide.hpp"

#include <algorithm>

#include "effects/path.hpp"
#include "policy/closing_message.hpp"
#include "policy/questions/questions.hpp"

#include "effects/pattern.hpp"
#include "text/strings.hpp"

namespace policy {
namespace {

constexpr size_t kMessageBytes = 3000;
constexpr size_t kMessagesKept = 5;

std::string routine_reason(const Judgement& judgement) {
  std::vector<std::string> names;
  for (const Trust trust : kTrusts) {
    if (judgement.trusted.has(trust)) names.emplace_back(name_of(trust));
  }
  return names.empty() ? "Routine." : "Routine, as you trust: " + text::join(names, ", ") + '.';
}

// Only for an ask about a loss: other calls ask because of what they do beyond this machine's
// files.
std::string_view undo_outlook(const Judgement& judgement) {
  const auto is_loss = [](const Finding& finding) {
    return finding.level == Class::risky &&
           effects::matches_any("loss.* code.deletes git.abandon git.discard-indirectly",
                                finding.rule->id);
  };
  if (std::ranges::none_of(judgement.findings, is_loss)) return "";
  return judgement.undoable == Undoable::yes ? "`jev-autopilot undo` could bring it back. "
         : judgement.undoable == Undoable::no
             ? "Undo could not bring all of it back. "
             : "Undo could bring back only what is in the project. ";
}

// An ask names everything at stake, since the user's answer covers the whole call.
Decision decision_by_rules(const Judgement& judgement, Secrets secrets) {
  const Finding* first = judgement.strictest();
  if (first == nullptr) return {Verdict::none, "routine", routine_reason(judgement)};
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
  if (first->level == Class::risky) reason += undo_outlook(judgement);
  const std::string_view safer = first->safer.empty() ? first->rule->safer : first->safer;
  if (!safer.empty()) reason.append("Safer: ").append(safer);
  const Verdict verdict = first->level == Class::forbidden ? Verdict::deny
                          : first->level == Class::risky   ? Verdict::ask
                                                           : Verdict::none;
  return {verdict, std::string(first->rule->id), sanitised(text::trim(reason), 2000, secrets)};
}

std::string closing_message_of(const Event& event, const Session& session,
                               const Settings& settings) {
  std::string_view message = event.text;
  if (event.accumulates && !session.nudged.empty()) {
    const std::string_view earlier = text::trim(session.nudged.back());
    const std::string ending = std::string(earlier.substr(earlier.rfind('\n') + 1)) + '\n';
    if (const size_t at = text::trim(message).rfind(ending); at != std::string_view::npos)
      message = text::trim(message).substr(at + ending.size());
  }
  return sanitised_ends(message, kMessageBytes, settings.secrets);
}

std::optional<Decision> reason_to_stop(const Event& event, const Session& session,
                                       const Settings& settings) {
  const auto fact = [](const char* id, const char* reason) {
    return Decision{Verdict::none, id, reason};
  };
  const std::string message = closing_message_of(event, session, settings);
  if (!event.can.continue_stop) return fact("stop.final", "This agent cannot be kept going.");
  if (event.planning) return fact("stop.plan-mode", "Plan mode waits for you.");
  if (!event.scheduled.empty())
    return fact("stop.scheduled", "The agent waits for a prompt that it has scheduled.");
  if (event.background_work) return fact("stop.background", "Background work is still running.");
  if (session.nudges >= settings.max_nudges)
    return fact("stop.cap", "No nudges are left for this prompt.");
  if (event.session.empty() || (event.continued && session.nudges == 0)) {
    return fact("stop.uncounted", "Earlier continuations of this turn cannot be counted.");
  }
  if (session.nudges > 0 && session.work.empty()) {
    return fact("stop.no-work", "No tool call completed since the last nudge.");
  }
  if (std::ranges::any_of(session.nudged,
                          [&](const auto& earlier) { return same_message(earlier, message); })) {
    return fact("stop.repeated", "The closing message repeats.");
  }
  if (text::trim(message).empty())
    return fact("stop.no-message", "There is no closing message to judge.");
  return std::nullopt;
}

// Jev's answers, where there are any, take the place of this.
Decision stop_by_code(const std::string& message, const Session& session) {
  if (wants_check_ins(session.prompts))
    return {Verdict::none, "stop.check-in", "You asked to be consulted."};
  if (asks_only_to_continue(message))
    return {Verdict::nudge, "stop.asks-to-continue", std::string(kNudgeText)};
  const bool hands_over = text::contains(message, '?') ||
                          text::contains(text::lower(message), "let me know") ||
                          speaks_of_obstacle(message);
  if (!session.open_tasks.empty() && !hands_over)
    return {Verdict::nudge, "stop.open-tasks",
            "Your task list has " + text::count_of(session.open_tasks.size(), "open item") + ". " +
                std::string(kNudgeText)};
  return {Verdict::none, "stop.unjudged", "Nothing shows that work is left."};
}

bool stays_in_project(const effects::Plan& plan) {
  return std::ranges::all_of(plan.steps, [&](const effects::Step& step) {
    const std::string subject = plan.subject_of(step);
    return !is_stated(step) || effects::is_within(subject, plan.layout.real.project) ||
           effects::is_within(subject, plan.layout.named.project);
  });
}

}  // namespace

Inquiry examine_call(const Event& event, const Context& context) {
  const Settings& settings = context.settings;
  Inquiry inquiry{.call = assess(event, context)};
  const auto& [plan, judgement] = inquiry.call;
  inquiry.unprompted = event.unprompted && stays_in_project(plan);
  CodeDecision& code = inquiry.code;
  code.level = judgement.level();
  code.decision = decision_by_rules(judgement, settings.secrets);
  if (code.level == Class::forbidden || event.call.kind == effects::ToolCall::Kind::internal)
    return inquiry;
  if (event.kind == Event::Kind::permission_request && !event.can.approve) {
    code.decision.verdict = Verdict::none;
    return inquiry;
  }

  if (!is_harmless(plan, judgement.level()) || reaches_outside(plan)) {
    inquiry.planted = find_planted(plan, judgement.level(), context.seen(), context.session.prompts,
                                   context.places.home);
  }
  if (inquiry.planted && sends_data(plan) && code.level < Class::risky) {
    code.level = Class::risky;
    code.decision = {
        Verdict::ask, "planted.send",
        "It sends data as text from " + inquiry.planted->source + " says to, not as you asked."};
  }

  const bool routine = code.level == Class::routine;
  const std::string held = code.level < Class::risky && event.can.approve
                               ? context.agent.rule_over(event.call, plan)
                               : "";
  if (!held.empty()) {
    code.decision = {Verdict::none, "agent.own-rule",
                     sanitised("Left to the agent's own settings: " + held, 500, settings.secrets)};
  }
  const bool approving = held.empty() && event.can.approve &&
                         settings.approvals != Approvals::off && is_located(event) &&
                         code.level < Class::risky;
  if (routine && settings.approvals == Approvals::local &&
      !(inquiry.planted && reaches_outside(plan))) {
    if (approving) code.decision.verdict = Verdict::allow;
    return inquiry;
  }
  if (routine && !inquiry.planted && (!approving || inquiry.unprompted)) return inquiry;

  CallRequest asked =
      request_for_call(event, plan, judgement, context.session, inquiry.planted, settings.secrets);
  code.may_approve = approving && !asked.cut;
  if (asked.cut && code.level < Class::risky)
    code.decision.reason += " It is too long for Jev to see whole.";
  if (!routine || !asked.cut || inquiry.planted) inquiry.request = std::move(asked.request);
  return inquiry;
}

Inquiry examine_stop(const Event& event, const Context& context) {
  const Session& session = context.session;
  const std::string message = closing_message_of(event, session, context.settings);
  const auto settled = reason_to_stop(event, session, context.settings);
  Inquiry inquiry;
  inquiry.code = {
      .decision = settled.value_or(Decision{Verdict::none, "stop.unjudged", "Only Jev can nudge."}),
      .stop = true,
      .asks_to_continue = asks_only_to_continue(message),
      .nudges = session.nudges,
      .worked = !session.work.empty()};
  inquiry.code.check_ins_wanted = inquiry.code.asks_to_continue && wants_check_ins(session.prompts);
  if (settled) return inquiry;
  Json& state = inquiry.request.emplace(request_for_stop(message, session)).state;
  if (!session.open_tasks.empty()) state["open_items_in_task_list"] = session.open_tasks.size();
  if (inquiry.code.asks_to_continue) state["only_asks_whether_to_continue"] = true;
  if (session.tests_failed) state["last_test_run_failed"] = true;
  if (context.settings.local_stops) inquiry.code.decision = stop_by_code(message, session);
  return inquiry;
}

Inquiry examine_change(const Event& event, const std::string& threat, const Settings& settings) {
  if (threat.empty())
    return {{{Verdict::none, "settings.harmless", "The change leaves the guard alone."}}};
  const std::string reason =
      event.text + ' ' + threat +
      ". The change is kept out of this session, but the file holds it: undo it "
      "unless you made it, or restart the agent to apply it.";
  return {{{Verdict::deny, std::string(built_in_rule(RuleId::guard_disable).id),
            sanitised(reason, 1000, settings.secrets)}}};
}

bool record_nudge(Session& session, const Event& event, const Settings& settings) {
  if (reason_to_stop(event, session, settings)) return false;
  ++session.nudges;
  session.work.clear();
  session.nudged.push_back(closing_message_of(event, session, settings));
  if (session.nudged.size() > kMessagesKept) session.nudged.erase(session.nudged.begin());
  return true;
}

}  // namespace policy
