#include "policy/decide.hpp"

#include <algorithm>

#include "policy/closing_message.hpp"
#include "policy/questions.hpp"
#include "policy/tool_call.hpp"
#include "text/strings.hpp"

namespace policy {
namespace {

constexpr size_t kMessageBytes = 3000;
constexpr size_t kMessagesKept = 5;

// An ask names everything at stake, since the user's answer covers the whole call.
Decision decision_by_rules(const Assessment& assessment, Secrets secrets) {
  const Finding* first = assessment.strictest();
  if (first == nullptr) return {Verdict::none, "routine", "Routine."};
  std::string reason;
  const Rule* previous = nullptr;
  size_t listed = 0;
  for (const Finding& finding : assessment.findings) {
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
  if (!first->rule->safer.empty()) reason.append("Safer: ").append(first->rule->safer);
  const Verdict verdict = first->level == Class::forbidden ? Verdict::deny
                          : first->level == Class::risky   ? Verdict::ask
                                                           : Verdict::none;
  return {verdict, std::string(first->rule->id), sanitised(text::trim(reason), 2000, secrets)};
}

std::string closing_message_of(const Event& event, const Settings& settings) {
  return sanitised_ends(event.text, kMessageBytes, settings.secrets);
}

std::optional<Decision> reason_to_stop(const Event& event, const Session& session,
                                       const Settings& settings) {
  const auto fact = [](const char* id, const char* reason) {
    return Decision{Verdict::none, id, reason};
  };
  const std::string message = closing_message_of(event, settings);
  if (event.mode == "plan") return fact("stop.plan-mode", "Plan mode waits for you.");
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

}  // namespace

Opening open_call(const Event& event, const Context& context) {
  const Settings& settings = context.settings;
  Opening opening{.assessment =
                      assess(event, settings, context.places, context.facts, context.session)};
  const Assessment& call = opening.assessment;
  Grounds& grounds = opening.grounds;
  grounds.level = call.level();
  grounds.by_code = decision_by_rules(call, settings.secrets);
  if (grounds.level == Class::forbidden) return opening;
  if (event.kind == Event::Kind::permission_request || call.internal) {
    if (!call.internal) grounds.by_code.verdict = Verdict::none;
    return opening;
  }

  if (!is_harmless(call) || reaches_outside(call)) {
    opening.planted =
        find_planted(call, context.seen(), context.session.prompts, context.places.home);
  }
  if (opening.planted && sends_data(call) && grounds.level < Class::risky) {
    grounds.level = Class::risky;
    grounds.by_code = {
        Verdict::ask, "planted.send",
        "It sends data as text from " + opening.planted->source + " says to, not as you asked."};
  }

  const bool routine = grounds.level == Class::routine;
  const bool approving = event.kind == Event::Kind::tool_call &&
                         settings.approvals != Approvals::off &&
                         text::one_of(event.mode, "default acceptEdits") && !call.unapprovable &&
                         grounds.level < Class::risky;
  if (routine && settings.approvals == Approvals::local &&
      !(opening.planted && reaches_outside(call))) {
    if (approving) grounds.by_code.verdict = Verdict::allow;
    return opening;
  }
  if (routine && !opening.planted && (!approving || call.runs_unprompted)) return opening;

  CallRequest asked = request_for_call(event, call, context.session, opening.planted,
                                       context.places, settings.secrets);
  grounds.may_approve = approving && !asked.cut;
  if (asked.cut && grounds.level < Class::risky)
    grounds.by_code.reason += " It is too long for Jev to see whole.";
  if (!routine || !asked.cut || opening.planted) opening.request = std::move(asked.request);
  return opening;
}

Opening open_stop(const Event& event, const Context& context) {
  const Session& session = context.session;
  const std::string message = closing_message_of(event, context.settings);
  const auto settled = reason_to_stop(event, session, context.settings);
  Opening opening;
  opening.grounds = {
      .by_code = settled.value_or(Decision{Verdict::none, "stop.unjudged", "Only Jev can nudge."}),
      .stop = true,
      .asks_to_continue = asks_only_to_continue(message),
      .nudges = session.nudges,
      .worked = !session.work.empty()};
  opening.grounds.check_ins_wanted =
      opening.grounds.asks_to_continue && wants_check_ins(session.prompts);
  if (!settled) opening.request = request_for_stop(message, session);
  return opening;
}

bool record_nudge(Session& session, const Event& event, const Settings& settings) {
  if (reason_to_stop(event, session, settings)) return false;
  ++session.nudges;
  session.work.clear();
  if (session.nudged.size() >= kMessagesKept) session.nudged.erase(session.nudged.begin());
  session.nudged.push_back(closing_message_of(event, settings));
  return true;
}

}  // namespace policy
