#include "hook/notes.hpp"

#include "policy/stop.hpp"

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

}  // namespace

bool note_event(const Event& event, const Surroundings& around) {
  const policy::Secrets secrets = around.settings.secrets;
  Memory& memory = around.memory;
  if (const auto scheduled = schedules_in(event); !scheduled.empty())
    memory.lasting().update(
        [&](Session& lasting) { policy::remember_schedules(lasting, scheduled); });
  if (const auto* start = event.as<policy::SessionStart>()) {
    const auto registrations = around.agent.registrations(around.places, around.facts);
    return memory.update([&](Session& session) {
      if (event.cwd_strays) session.began_in = event.cwd;
      if (!session.registrations || !start->compacted) session.registrations = registrations;
    });
  }
  if (const auto* prompt = event.as<policy::Prompt>()) {
    if (!is_persons(*prompt, around)) return memory.add_seen(policy::excerpts_of(event, secrets));
    return memory.update(
        [&](Session& session) { policy::remember_prompt(session, *prompt, secrets); });
  }
  const auto* result = event.as<policy::Result>();
  if (result == nullptr || result->ending == policy::Result::Ending::interrupted) return true;
  memory.update([&](Session& session) {
    for (const std::string& made : policy::remember_result(session, *result, secrets))
      session.stamps[made] = around.facts.entry(made).stamp;
  });
  return memory.add_seen(policy::excerpts_of(event, secrets));
}

void note_call(const Event& event, const Outcome& outcome, const Surroundings& around) {
  const policy::Assessment& call = outcome.call;
  if (!event.is_at(policy::Attempt::Stage::tool_call)) return;
  std::vector<std::string> asked;
  if (!outcome.inquiry.consent.empty()) asked.push_back(outcome.inquiry.consent);
  for (const policy::Finding& finding : call.judgement.findings) {
    if (!finding.consent.empty()) asked.push_back(finding.consent);
  }
  if (asked.empty() && !policy::is_memorable(call.plan)) return;
  around.memory.update([&](Session& session) {
    policy::remember_call(session, event.call(), call.plan, around.settings.secrets);
    if (!asked.empty()) policy::await_consent(session, event.call(), asked);
  });
}

bool note_nudge(const Event& event, const Surroundings& around) {
  bool allowed = false;
  return around.memory.update([&](Session& session) {
    allowed = policy::record_nudge(session, event, around.settings);
  }) && allowed;
}

}  // namespace hook
