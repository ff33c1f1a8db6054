#include "hook/pipeline.hpp"

#include "policy/claude_settings.hpp"

namespace hook {
namespace {

using policy::Event;
using policy::Session;
using policy::Verdict;

void take_note(const Event& event, const Surroundings& around) {
  const policy::Secrets secrets = around.settings.secrets;
  Memory& memory = around.memory;
  if (event.kind == Event::Kind::session_start) {
    const auto registrations = policy::registrations_of(around.places, around.facts);
    memory.update([&](Session& session) {
      if (!session.registrations || event.source != "compact")
        session.registrations = registrations;
    });
  } else if (event.kind == Event::Kind::prompt && policy::is_human_prompt(event)) {
    memory.update([&](Session& session) { policy::remember_prompt(session, event, secrets); });
  } else if (event.kind == Event::Kind::prompt) {
    memory.add_seen(policy::excerpts_of(event, secrets));
  } else if (event.kind == Event::Kind::tool_done) {
    memory.update([&](Session& session) { policy::remember_result(session, event, secrets); });
    memory.add_seen(policy::excerpts_of(event, secrets));
  }
}

void keep_consequences(const Event& event, const Surroundings& around, Outcome& outcome) {
  const policy::Assessment& call = outcome.opening.assessment;
  if (outcome.decision.verdict == Verdict::nudge) {
    bool allowed = false;
    const bool kept = around.memory.update(
        [&](Session& session) { allowed = policy::record_nudge(session, event, around.settings); });
    if (!kept || !allowed)
      outcome.decision = {Verdict::none, "stop.uncounted", "The nudge could not be counted."};
  } else if (event.kind == Event::Kind::tool_call && outcome.decision.verdict != Verdict::deny &&
             !(call.creates.empty() && call.moved_to.empty())) {
    around.memory.update([&](Session& session) {
      policy::remember_call(session, event, call, around.settings.secrets);
    });
  }
}

}  // namespace

Outcome handle(const Event& event, const Surroundings& around) {
  if (!event.is_call() && event.kind != Event::Kind::stop &&
      event.kind != Event::Kind::config_change) {
    take_note(event, around);
    return {};
  }
  const policy::Context context{around.settings,
                                around.places,
                                around.facts,
                                around.memory.session(),
                                [&] { return around.memory.seen(); },
                                around.variable};
  Outcome outcome{.decided = true,
                  .opening = event.is_call() ? policy::open_call(event, context)
                             : event.kind == Event::Kind::stop
                                 ? policy::open_stop(event, context)
                                 : policy::open_config_change(event, context)};
  if (outcome.opening.request) {
    const jev::Reply& reply = outcome.reply.emplace(around.jev.ask(*outcome.opening.request));
    for (const auto& [id, answer] : reply.answers) {
      if (!reply.failure) outcome.scores.emplace(id, answer.value);
    }
  }
  outcome.decision =
      policy::weigh(outcome.opening.grounds, outcome.scores, around.settings.thresholds);
  keep_consequences(event, around, outcome);

  // Claude Code asks only when a call would otherwise be prompted for; there the hook only denies.
  const bool passed_on =
      event.kind == Event::Kind::permission_request && outcome.decision.verdict != Verdict::deny;
  const bool internal =
      outcome.opening.assessment.internal && outcome.decision.verdict == Verdict::none;
  outcome.decided = !passed_on && !internal;
  return outcome;
}

}  // namespace hook
