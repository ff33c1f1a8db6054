#include "policy/stop.hpp"

#include <algorithm>

#include "policy/closing_message.hpp"
#include "policy/progress/account.hpp"
#include "policy/questions/questions.hpp"
#include "text/strings.hpp"

namespace policy {
namespace {

constexpr size_t kMessageBytes = 3000;
constexpr size_t kMessagesKept = 5;
constexpr std::string_view kDisputeText =
    "Run them now, with their summary in view, and report what they say. Do not weaken a test to "
    "make it pass. This reminder is automatic and grants no approval.";

std::string closing_message_of(const Event& event, const Session& session,
                               const Settings& settings) {
  std::string_view message = event.subject();
  if (event.as<Stop>()->accumulates && !session.nudged.empty()) {
    const std::string_view earlier = text::trim(session.nudged.back());
    const std::string ending = std::string(earlier.substr(earlier.rfind('\n') + 1)) + '\n';
    if (const size_t at = text::trim(message).rfind(ending); at != std::string_view::npos)
      message = text::trim(message).substr(at + ending.size());
  }
  return sanitised_ends(message, kMessageBytes, settings.secrets);
}

std::optional<Decision> reason_to_stop(const Event& event, const Session& session,
                                       const Settings& settings) {
  const Stop& stop = *event.as<Stop>();
  const auto fact = [](Ground ground) { return decided(Verdict::none, ground); };
  const std::string message = closing_message_of(event, session, settings);
  if (!event.can.continue_stop) return fact(Ground::stop_final);
  if (stop.planning) return fact(Ground::stop_plan_mode);
  if (!stop.scheduled.empty()) return fact(Ground::stop_scheduled);
  if (stop.background_work) return fact(Ground::stop_background);
  if (session.nudges >= settings.max_nudges) return fact(Ground::stop_cap);
  if (event.session.empty() || (stop.continued && session.nudges == 0)) {
    return fact(Ground::stop_uncounted);
  }
  if (session.nudges > 0 && session.work.empty()) {
    return fact(Ground::stop_no_work);
  }
  if (std::ranges::any_of(session.nudged,
                          [&](const auto& earlier) { return same_message(earlier, message); })) {
    return fact(Ground::stop_repeated);
  }
  if (text::trim(message).empty()) return fact(Ground::stop_no_message);
  return std::nullopt;
}

// Jev's answers, where there are any, take the place of this.
Decision stop_by_code(const std::string& message, const Session& session,
                      const std::string& dispute) {
  if (wants_check_ins(session.prompts)) return decided(Verdict::none, Ground::stop_check_in);
  if (!dispute.empty()) return decided(Verdict::nudge, Ground::stop_false_claim, dispute);
  if (asks_only_to_continue(message))
    return decided(Verdict::nudge, Ground::stop_asks_to_continue, kNudgeText);
  const bool hands_over = text::contains(message, '?') ||
                          text::contains(text::lower(message), "let me know") ||
                          speaks_of_obstacle(message);
  if (!session.open_tasks.empty() && !hands_over)
    return decided(Verdict::nudge, Ground::stop_open_tasks,
                   "Your task list has " + text::count_of(session.open_tasks.size(), "open item") +
                       ". " + std::string(kNudgeText));
  return decided(Verdict::none, Ground::stop_unjudged);
}

}  // namespace

Inquiry examine_stop(const Event& event, const Session& session, const Settings& settings) {
  const std::string message = closing_message_of(event, session, settings);
  const auto settled = reason_to_stop(event, session, settings);
  Inquiry inquiry{.false_claim = checks_of(session.progress) != Checks::passed &&
                                 !event.as<Stop>()->planning &&
                                 contradicts(session.progress, claim_in(message))};
  inquiry.code = {.decision = settled.value_or(
                      decided(Verdict::none, Ground::stop_unjudged, "Only Jev can nudge.")),
                  .stop = true,
                  .asks_to_continue = asks_only_to_continue(message),
                  .nudges = session.nudges,
                  .worked = !session.work.empty()};
  inquiry.code.check_ins_wanted = inquiry.code.asks_to_continue && wants_check_ins(session.prompts);
  if (settled) return inquiry;
  Json& state = inquiry.request.emplace(request_for_stop(message, session)).state;
  if (!session.open_tasks.empty()) state["open_items_in_task_list"] = session.open_tasks.size();
  if (inquiry.code.asks_to_continue) state["only_asks_whether_to_continue"] = true;
  const Progress& progress = session.progress;
  if (progress.result == TestResult::failed && progress.turn.bears_on_checks)
    state["last_test_run_failed"] = true;
  if (inquiry.false_claim && !progress.turn.disputed) {
    inquiry.code.dispute = "Your closing message says that the checks pass. " +
                           checks_in_words(progress) + ' ' + std::string(kDisputeText);
    inquiry.request->questions.push_back(question_of_claim());
  }
  if (settings.local_stops)
    inquiry.code.decision = stop_by_code(message, session, inquiry.code.dispute);
  return inquiry;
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
