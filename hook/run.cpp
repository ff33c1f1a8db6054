#include "hook/run.hpp"

#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <csignal>

#include "hook/backoff.hpp"
#include "hook/checkpoints.hpp"
#include "hook/claim.hpp"
#include "hook/config.hpp"
#include "hook/grants.hpp"
#include "hook/live_facts.hpp"
#include "hook/log.hpp"
#include "hook/notify.hpp"
#include "hook/passes.hpp"
#include "hook/prompts.hpp"
#include "hook/session_files.hpp"
#include "os/environment.hpp"
#include "policy/judge/browser_call.hpp"
#include "text/digest.hpp"
#include "text/strings.hpp"

namespace hook {
namespace {

using policy::Event;

int refuse(const std::string& why) {
  os::write_all(STDERR_FILENO, "jev-autopilot: " + why + '\n');
  return 1;
}

std::string config_trouble(const Config& config) {
  std::vector<std::string> parts = config.errors;
  if (!parts.empty())
    parts.emplace_back(
        "Until the configuration is fixed, nothing is approved; built-in denies and asks stay on.");
  std::ranges::copy(config.warnings, std::back_inserter(parts));
  return text::join(parts, " ");
}

bool is_news(const std::string& notice, Memory& memory) {
  const std::string digest = text::digest(notice).substr(0, 16);
  if (std::ranges::count(memory.session().told, digest) > 0) return false;
  memory.update([&](policy::Session& session) {
    if (session.told.size() >= 16) session.told.clear();
    session.told.push_back(digest);
  });
  return true;
}

std::string notice_for(const Event& event, const Config& config, Memory& memory) {
  const bool starting = event.kind == Event::Kind::session_start;
  std::string notice = config_trouble(config);
  if (!notice.empty() && !is_news(notice, memory) && !starting) notice.clear();
  if (starting && !config.overrides.empty()) {
    notice += " Set by the environment: " + text::join(config.overrides, ", ") +
              ". If you did not set this, check the project's agent settings and .env files.";
  }
  return notice;
}

void grant_browser_call(const Event& event, policy::Verdict verdict, const Config& config,
                        const effects::Places& places, effects::Facts& facts) {
  if (event.kind != Event::Kind::tool_call || event.browser_digest.empty() ||
      verdict == policy::Verdict::deny) {
    return;
  }
  Grant grant{verdict == policy::Verdict::ask, config.settings.browser_origins};
  if (grant.asked) grant.files = policy::files_named_by(event.input, facts);
  grant.attended = agents::claude_code().attended();
  write_grant(places.state, event, grant);
}

// Tells this registration from another. The entry that a team shares sets the variable, since it
// may start the very program that the user's own entry names.
std::string registration_of(const effects::Places& places) {
  return places.program + '\n' + places.plugin + '\n' +
         std::string(os::variable("JEV_AUTOPILOT_REGISTRATION"));
}

policy::Settings without_trust_in_checkpoints(policy::Settings settings) {
  settings.trust.remove(policy::Trust::code);
  settings.trust.remove(policy::Trust::discards);
  return settings;
}

// What someone who has walked away would want to hear of this event; empty for most.
std::string news_of(const Event& event, const policy::Decision& decision, bool prompt_waits) {
  if (prompt_waits) return "A prompt is waiting. " + event.call.tool + ": " + event.text;
  const bool goes_on = decision.verdict == policy::Verdict::nudge || event.background_work;
  return event.kind == Event::Kind::stop && !goes_on ? "The run has ended. " + event.text : "";
}

void tell_of_pass(const Event& event, policy::Decision& decision, const std::string& state,
                  policy::Secrets secrets) {
  if (!decision.refused || event.can.ask) return;
  if (const auto id = offer_pass(state, event, secrets)) {
    decision.reason +=
        " The user can let this very call through by running `jev-autopilot allow --once " + *id +
        "` in a terminal of their own.";
  }
}

void answer(const agents::Agent& agent, const Event& event, std::string source, bool observe) {
  SessionFiles memory(os::state_directory(), event.session);
  const std::string began_in = event.fixes_project ? "" : memory.session().began_in;
  const std::string project = project_of(began_in.empty() ? event.cwd : began_in);
  const Config config = load_config(project);
  const effects::Places places = live_places(project, config, agent);
  const policy::Secrets secrets = config.settings.secrets;
  observe = observe || config.observe;
  // A registration that only observes must not silence one that guards.
  if (observe) source += "observed";
  if (!claim_event(places.state, source, registration_of(places))) return;
  LiveFacts facts(undo_settings(config, project));

  Backoff jev(config.endpoint, places.state);

  bool passed = false;
  const auto has_pass = [&] {
    return passed = passed || (!observe && use_pass(places.state, event));
  };
  const auto decide = [&](const policy::Settings& settings) {
    return handle(event, {settings, places, facts, memory, jev, os::variable, agent, has_pass});
  };
  Outcome outcome = decide(config.settings);
  Checkpoints checkpoints(event, config, project);
  if (!observe) checkpoints.take(outcome);
  const bool checkpointed = event.kind == Event::Kind::tool_call && !observe &&
                            outcome.decision.verdict != policy::Verdict::deny;
  // The verdict counted on a checkpoint, so it is made again from what that really holds.
  facts.set_unsaved(checkpoints.unsaved());
  if (checkpointed && outcome.inquiry.call.judgement.needs_checkpoint() &&
      !checkpoints.is_whole()) {
    outcome = decide(without_trust_in_checkpoints(config.settings));
    outcome.inquiry.call.judgement.trust_that_helps = {};
    outcome.decision.reason +=
        " Your `trust` does not cover it, since no checkpoint holds all that it could destroy; "
        "`jev-autopilot doctor` says why.";
  } else if (checkpointed && !checkpoints.unsaved().empty()) {
    outcome = decide(config.settings);
  }
  if (!observe) tell_of_pass(event, outcome.decision, places.state, secrets);
  if (!observe) grant_browser_call(event, outcome.decision.verdict, config, places, facts);
  std::string notice;
  if (event.kind == Event::Kind::session_start || (!observe && outcome.decided)) {
    notice = policy::sanitised(text::trim(notice_for(event, config, memory) + ' ' + jev.notice()),
                               4000, secrets);
  }
  if (outcome.forgot && (!observe || event.kind == Event::Kind::session_start)) {
    notice += " Nothing can be written to " + places.state +
              ", as when the disk is full, so the guard cannot remember your prompts, or notice a "
              "call that follows planted text.";
  }
  // The verdict goes out first: it holds even if the hook is killed while it logs.
  os::write_all(STDOUT_FILENO, agent.encode(event, observe ? policy::Decision() : outcome.decision,
                                            notice + checkpoints.gaps(), checkpoints.surprises()));
  const Surroundings around{config.settings, places, facts, memory, jev, os::variable, agent};
  if (outcome.decided) {
    Json record = log_record(event, outcome, secrets);
    record["observe"] = observe;
    record["project"] = policy::sanitised(project, 500, secrets);
    add_interruption(record, event, outcome, around);
    append_to_log(places.state, std::move(record));
  }
  const bool waits = follow_prompts(event, outcome, around, observe);
  if (!observe && !config.notify.empty()) {
    const std::string news = news_of(event, outcome.decision, waits && agent.attended());
    for (const std::string& message : {checkpoints.surprises(), news}) {
      if (!message.empty()) notify(config, project, message);
    }
  }
  if (event.kind == Event::Kind::session_start) {
    forget_old_sessions(places.state);
    jev::Client(config.endpoint).warm_up();
  }
  checkpoints.finish();
}

}  // namespace

int run(const agents::Agent* agent, bool observe) {
  std::signal(SIGXFSZ, SIG_IGN);
  std::signal(SIGPIPE, SIG_IGN);
  auto source = os::read_all(STDIN_FILENO, policy::kMaxEventBytes);
  if (!source) {
    return refuse(errno == EFBIG ? "the event is over the limit of 32 MiB"
                                 : "cannot read the event: " + os::last_error());
  }
  Json payload = text::parse_json(*source).value_or(Json());
  if (agent == nullptr) agent = &agents::sender_of(payload);
  const auto event = agent->decode(std::move(payload));
  if (!event)
    return refuse(
        "standard input is not a hook event: one JSON object with hook_event_name and, for a call, "
        "tool_name");
  if (event->kind != Event::Kind::other) answer(*agent, *event, std::move(*source), observe);
  return 0;
}

}  // namespace hook
