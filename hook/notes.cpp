#include "hook/notes.hpp"

#include <algorithm>

#include "os/path.hpp"
#include "policy/stop.hpp"
#include "text/strings.hpp"

namespace hook {
namespace {

using policy::Event;
using policy::Session;

bool is_persons(const policy::Prompt& prompt, const Surroundings& around) {
  Session stored;
  policy::remember_schedules(stored, around.agent.stored_schedules(around.places, around.facts));
  return prompt.by_person && !policy::was_scheduled(stored, prompt) &&
         !policy::was_scheduled(around.memory.lasting().session(), prompt);
}

std::vector<std::string> schedules_in(const Event& event) {
  if (const auto* stop = event.as<policy::Stop>()) return stop->scheduled;
  const policy::Call& call = event.call();
  if (call.kind == effects::ToolCall::Kind::schedule && !call.command.empty())
    return {call.command};
  return {};
}

// The user reviews and undoes with these. They begin no new work.
bool is_own_command(const policy::Prompt& prompt) {
  return text::trim(prompt.text).starts_with("/jev-autopilot:");
}

policy::Changes named_in(const policy::Intent& intent, const std::string& project) {
  policy::Changes changes;
  for (const std::string& path : intent.files)
    changes.files.push_back({std::string(os::seen_from(project, path)), "before", "after"});
  return changes;
}

Outcome note_result(const Event& event, const std::optional<policy::Changes>& seen,
                    const Surroundings& around, const std::function<effects::Plan()>& foresee) {
  const policy::Result& result = *event.as<policy::Result>();
  const policy::Secrets secrets = around.settings.secrets;
  const bool ran = result.ending != policy::Result::Ending::interrupted;
  Outcome outcome;
  around.memory.update([&](Session& session) {
    policy::Intent intent = policy::take_intent(session.progress, result.call);
    if (intent.tests.runner.empty() && result.call.kind == effects::ToolCall::Kind::shell &&
        policy::summary_in(result.output).of_tests)
      intent.tests = policy::run_of_code(result.call, foresee());
    if (result.call.kind == effects::ToolCall::Kind::edit &&
        result.ending != policy::Result::Ending::succeeded)
      intent.files.clear();
    outcome.advance =
        policy::advance(session.progress, result, intent,
                        seen ? *seen : named_in(intent, around.places.project), secrets);
    if (!ran) return;
    for (const std::string& made : policy::remember_result(session, result, secrets))
      session.stamps[made] = around.facts.entry(made).stamp;
  });
  outcome.forgot = ran && !around.memory.add_seen(policy::excerpts_of(event, secrets));
  return outcome;
}

}  // namespace

Outcome note_event(const Event& event, const Surroundings& around,
                   const std::function<effects::Plan()>& foresee) {
  const policy::Secrets secrets = around.settings.secrets;
  Memory& memory = around.memory;
  if (const auto scheduled = schedules_in(event); !scheduled.empty())
    memory.lasting().update(
        [&](Session& lasting) { policy::remember_schedules(lasting, scheduled); });
  if (const auto* start = event.as<policy::SessionStart>()) {
    const auto registrations = around.agent.registrations(around.places, around.facts);
    return {.forgot = !memory.update([&](Session& session) {
      if (event.cwd_strays) session.began_in = event.cwd;
      if (!session.registrations || !start->compacted) session.registrations = registrations;
    })};
  }
  const auto seen = around.protector.look_back(event);
  if (event.as<policy::Result>() != nullptr) return note_result(event, seen, around, foresee);
  if (const auto* prompt = event.as<policy::Prompt>()) {
    if (is_own_command(*prompt)) return {};
    if (!is_persons(*prompt, around))
      return {.forgot = !memory.add_seen(policy::excerpts_of(event, secrets))};
    return {.prompted = true, .forgot = !memory.update([&](Session& session) {
              policy::remember_prompt(session, *prompt, secrets);
            })};
  }
  if (!seen || (seen->files.empty() && seen->tables.empty())) return {};
  memory.update(
      [&](Session& session) { policy::note_late_changes(session.progress, *seen, secrets); });
  return {.advance = {.bears_on_tests = true}};
}

void note_call(const Event& event, const Outcome& outcome, const Surroundings& around) {
  const policy::Assessment& call = outcome.call;
  if (!event.is_at(policy::Attempt::Stage::tool_call)) return;
  std::vector<std::string> asked;
  if (!outcome.inquiry.consent.empty()) asked.push_back(outcome.inquiry.consent);
  for (const policy::Finding& finding : call.judgement.findings) {
    if (!finding.consent.empty()) asked.push_back(finding.consent);
  }
  policy::Intent intent =
      call.plan.only_reads()
          ? policy::Intent()
          : policy::intent_of(event.call(), call.plan, call.judgement,
                              call.protection.checkpoint != 0, around.settings.secrets);
  const bool retries = rests_on(outcome.decision, policy::Ground::agent_blocked);
  if (asked.empty() && intent.empty() && !retries && !policy::is_memorable(call.plan)) return;
  if (std::ranges::count(intent.deeds, "push", &policy::Deed::kind) > 0)
    intent.unpushed = around.protector.unpushed_commits();
  around.memory.update([&](Session& session) {
    policy::remember_call(session, event.call(), call.plan, around.settings.secrets);
    if (!intent.empty()) policy::expect(session.progress, event.call(), std::move(intent));
    if (retries) session.blocks[policy::digest_of_subject(event.call())].clear();
    if (!asked.empty()) policy::await_consent(session, event.call(), asked);
  });
}

bool note_nudge(const Event& event, const policy::Decision& decision, const Surroundings& around) {
  bool allowed = false;
  return around.memory.update([&](Session& session) {
    allowed = policy::record_nudge(session, event, around.settings);
    if (allowed && rests_on(decision, policy::Ground::stop_false_claim))
      session.progress.turn.disputed = true;
  }) && allowed;
}

}  // namespace hook
