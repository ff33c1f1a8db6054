#include "hook/pipeline.hpp"

#include "policy/honour.hpp"
#include "policy/model.hpp"

namespace hook {
namespace {

using policy::Event;
using policy::Session;
using policy::Verdict;

bool is_persons_prompt(const Event& prompt, const Surroundings& around) {
  Session stored;
  policy::remember_schedules(stored, around.agent.stored_schedules(around.places, around.facts));
  return prompt.by_person && !policy::was_scheduled(stored, prompt) &&
         !policy::was_scheduled(around.memory.lasting().session(), prompt);
}

// False if something that the guard needs later was not kept.
bool take_note(const Event& event, const Surroundings& around) {
  const policy::Secrets secrets = around.settings.secrets;
  Memory& memory = around.memory;
  if (event.kind == Event::Kind::session_start) {
    const auto registrations = around.agent.registrations(around.places, around.facts);
    return memory.update([&](Session& session) {
      if (event.fixes_project) session.began_in = event.cwd;
      if (!session.registrations || !event.compacted) session.registrations = registrations;
    });
  }
  if (event.kind == Event::Kind::prompt && is_persons_prompt(event, around))
    return memory.update(
        [&](Session& session) { policy::remember_prompt(session, event, secrets); });
  if (event.kind == Event::Kind::tool_done)
    memory.update(
        [&](Session& session) { policy::remember_result(session, event, around.facts, secrets); });
  const bool brings_text =
      event.kind == Event::Kind::prompt || event.kind == Event::Kind::tool_done;
  return !brings_text || memory.add_seen(policy::excerpts_of(event, secrets));
}

void keep_consequences(const Event& event, const Surroundings& around, Outcome& outcome) {
  const effects::Plan& plan = outcome.inquiry.call.plan;
  if (outcome.decision.verdict == Verdict::nudge) {
    bool allowed = false;
    const bool kept = around.memory.update(
        [&](Session& session) { allowed = policy::record_nudge(session, event, around.settings); });
    if (!kept || !allowed)
      outcome.decision = {Verdict::none, "stop.uncounted", "The nudge could not be counted."};
  } else if (event.kind == Event::Kind::tool_call && outcome.decision.verdict != Verdict::deny &&
             policy::is_memorable(plan)) {
    around.memory.update([&](Session& session) {
      policy::remember_call(session, event, plan, around.settings.secrets);
    });
  }
}

}  // namespace

Outcome handle(const Event& event, const Surroundings& around) {
  if (!event.scheduled.empty())
    around.memory.lasting().update(
        [&](Session& lasting) { policy::remember_schedules(lasting, event.scheduled); });
  if (!event.is_call() && event.kind != Event::Kind::stop &&
      event.kind != Event::Kind::config_change) {
    return {.forgot = !take_note(event, around)};
  }
  const policy::Context context{around.settings,
                                around.places,
                                around.facts,
                                around.memory.session(),
                                [&] { return around.memory.seen(); },
                                around.variable,
                                [&](const effects::Plan& plan) {
                                  return around.agent.threat_in_call(event, plan, around.facts);
                                },
                                event.is_call()
                                    ? around.agent.settings_for(event, around.places, around.facts)
                                    : policy::AgentSettings()};
  Outcome outcome{
      .decided = true,
      .inquiry = event.is_call() ? policy::examine_call(event, context)
                 : event.kind == Event::Kind::stop
                     ? policy::examine_stop(event, context)
                     : policy::examine_change(event, around.agent.threat_in_change(event, context),
                                              around.settings)};
  if (outcome.inquiry.request) {
    policy::fit_to_window(*outcome.inquiry.request, outcome.inquiry.code, around.settings.limits);
    outcome.reply = around.jev.ask(*outcome.inquiry.request);
    outcome.scores = policy::admit(*outcome.reply, outcome.inquiry.code, around.settings);
  }
  outcome.thresholds =
      policy::thresholds_for(outcome.reply ? outcome.reply->model : "", around.settings);
  outcome.decision = policy::weigh(outcome.inquiry.code, outcome.scores, outcome.thresholds);
  if (outcome.decision.verdict == Verdict::ask && !event.can.ask && around.has_pass()) {
    outcome.decision = {Verdict::none, "user.pass", "You let this call through once."};
  }
  outcome.decision =
      policy::without_waiting(std::move(outcome.decision), event, outcome.inquiry, around.settings);
  keep_consequences(event, around, outcome);

  // An agent requests permission only for a call that it would prompt for.
  const bool passed_on = event.kind == Event::Kind::permission_request &&
                         outcome.decision.verdict != Verdict::deny &&
                         outcome.decision.verdict != Verdict::allow;
  const bool internal = event.call.kind == effects::ToolCall::Kind::internal &&
                        outcome.decision.verdict == Verdict::none;
  outcome.decided = !passed_on && !internal;
  return outcome;
}

}  // namespace hook
