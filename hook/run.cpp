#include "hook/run.hpp"

#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <csignal>

#include "hook/backoff.hpp"
#include "hook/checkpoints.hpp"
#include "hook/claim.hpp"
#include "hook/config.hpp"
#include "hook/fencing.hpp"
#include "hook/grants.hpp"
#include "hook/greeting.hpp"
#include "hook/live_facts.hpp"
#include "hook/log.hpp"
#include "hook/narrator.hpp"
#include "hook/notify.hpp"
#include "hook/passes.hpp"
#include "hook/prompts.hpp"
#include "hook/session_files.hpp"
#include "os/environment.hpp"
#include "os/file.hpp"
#include "policy/judge/browser_call.hpp"
#include "text/json.hpp"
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

std::string notice_for(const Event& event, const Config& config, Memory& memory) {
  const bool starting = event.as<policy::SessionStart>() != nullptr;
  std::string notice = config_trouble(config);
  if (!notice.empty() && !is_news(notice, memory) && !starting) notice.clear();
  if (starting && !config.overrides.empty()) {
    notice += " Set by the environment: " + text::join(config.overrides, ", ") +
              ". If you did not set this, check the project's agent settings and .env files.";
  }
  return notice;
}

void grant_browser_call(const Event& event, const Outcome& outcome, const Surroundings& around) {
  const policy::Verdict verdict = outcome.decision.verdict;
  if (!event.is_at(policy::Attempt::Stage::tool_call) || event.call().browser_digest.empty() ||
      verdict == policy::Verdict::deny)
    return;
  Grant grant{verdict == policy::Verdict::ask,
              around.settings.browser_origins,
              {},
              around.agent.attended()};
  for (const effects::Operand& operand : event.call().operands) {
    if (grant.asked && operand.use == effects::Operand::Use::upload &&
        effects::is_file(around.facts, operand.text))
      grant.files.push_back(operand.text);
  }
  write_grant(around.places.state, event.call(), grant);
}

// Tells this registration from another. The entry that a team shares sets the variable, since it
// may start the very program that the user's own entry names.
std::string registration_of(const effects::Places& places) {
  return places.program + '\n' + places.plugin + '\n' +
         std::string(os::variable("JEV_AUTOPILOT_REGISTRATION"));
}

// Gives the pass's id, or nothing.
std::string tell_of_pass(const Event& event, policy::Decision& decision, const std::string& state,
                         policy::Secrets secrets) {
  const auto id =
      decision.refused && !event.can.ask ? offer_pass(state, event, secrets) : std::nullopt;
  if (id) {
    decision.reason +=
        " The user can let this very call through by running `jev-autopilot allow --once " + *id +
        "` in a terminal of their own.";
  }
  return id.value_or("");
}

// One event in the live hook.
class Hook {
 public:
  Hook(const agents::Agent& agent, const Event& event, bool observe)
      : agent_(agent), event_(event), observe_(observe || config_.observe) {}

  void answer(const std::string& source) {
    // A registration that only observes must not silence one that guards.
    if (!claim_event(places_.state, observe_ ? source + "observed" : source,
                     registration_of(places_)))
      return;
    Outcome outcome = handle(event_, around_);
    if (!observe_) {
      fencing_.follow(outcome);
      checkpoints_.follow(event_, outcome, places_);
      const std::string pass =
          tell_of_pass(event_, outcome.decision, places_.state, config_.settings.secrets);
      narrator_.follow(outcome, checkpoints_, fencing_, pass);
      grant_browser_call(event_, outcome, around_);
    }
    // The verdict goes out first: it holds even if the hook is killed while it logs.
    os::write_all(
        STDOUT_FILENO,
        agent_.encode(event_, {observe_ ? policy::Decision() : outcome.decision, notice(outcome),
                               checkpoints_.surprises(), checkpoints_.undone() + fencing_.advice,
                               fencing_.input, outcome.retry && !observe_}));
    record(outcome);
    if (starts_) {
      forget_old_sessions(places_.state);
      jev::Client(config_.endpoint).warm_up();
    }
    checkpoints_.finish(event_);
  }

 private:
  std::string project_of_session() {
    const bool began_elsewhere =
        event_.cwd_strays && !starts_ && !memory_.session().began_in.empty();
    return project_of(began_elsewhere ? memory_.session().began_in : event_.cwd);
  }

  std::string notice(const Outcome& outcome) {
    std::string text;
    if (starts_ || (!observe_ && outcome.decided))
      text =
          policy::sanitised(text::trim(notice_for(event_, config_, memory_) + ' ' + jev_.notice()),
                            4000, config_.settings.secrets);
    if (const auto* start = event_.as<policy::SessionStart>();
        start != nullptr && !start->compacted)
      text = greeting(event_, config_, around_, observe_) + ' ' + text;
    if (outcome.forgot && (!observe_ || starts_)) {
      text += " Nothing can be written to " + places_.state +
              ", as when the disk is full, so the guard cannot remember your prompts, or notice a "
              "call that follows planted text.";
    }
    for (const std::string& gap : checkpoints_.gaps()) text += ' ' + gap;
    return std::string(text::trim(text + ' ' + fencing_.notice)) + ' ' + narrator_.account;
  }

  // What someone who has walked away would want to hear of this event; empty for most.
  std::string news(const Outcome& outcome, bool prompt_waits) {
    const std::string call = event_.call().tool + ": " + event_.subject();
    if (prompt_waits) return "A prompt is waiting. " + call;
    if (const auto* blocked = event_.as<policy::Blocked>())
      return "Auto mode blocked a call (" + text::clip(blocked->reason, 100) + "). " + call;
    const auto* stop = event_.as<policy::Stop>();
    if (stop == nullptr || outcome.decision.verdict == policy::Verdict::nudge ||
        stop->background_work)
      return "";
    const auto refusals = static_cast<size_t>(memory_.session().progress.turn.refusals);
    return std::string(text::trim(
        "The run has ended. " + (refusals == 0 ? "" : text::count_of(refusals, "refusal") + ". ") +
        narrator_.account));
  }

  void record(const Outcome& outcome) {
    if (event_.session != kSampleSession) narrator_.write(outcome);
    if (const auto* blocked = event_.as<policy::Blocked>())
      log_block(event_, *blocked, project_, config_.settings.secrets);
    if (outcome.decided) {
      Json line = log_record(event_, outcome, config_.settings.secrets);
      line["observe"] = observe_;
      if (fencing_.fenced) line["fenced"] = true;
      line["project"] = policy::sanitised(project_, 500, config_.settings.secrets);
      add_interruption(line, event_, outcome, config_.settings);
      append_to_log(places_.state, std::move(line));
    }
    if (!fencing_.refusal.is_null())
      log_incident(event_, project_, config_.settings.secrets, fencing_.refusal);
    const bool waits = follow_prompts(event_, outcome, around_, observe_);
    if (observe_ || config_.notify.empty() || event_.session == kSampleSession) return;
    for (const std::string& message :
         {checkpoints_.surprises(), news(outcome, waits && agent_.attended())}) {
      if (!message.empty()) notify(config_, project_, message);
    }
  }

  const agents::Agent& agent_;
  const Event& event_;
  const bool starts_ = event_.as<policy::SessionStart>() != nullptr;
  SessionFiles memory_{os::state_directory(), event_.session};
  const std::string project_ = project_of_session();
  const Config config_ = load_config(project_);
  const bool observe_;
  const effects::Places places_ = live_places(project_, config_, agent_);
  LiveFacts facts_{project_};
  Backoff jev_{config_.endpoint, places_.state};
  Preview preview_{config_, project_};
  Checkpoints checkpoints_{config_, project_};
  const Surroundings around_{
      config_.settings, places_,
      facts_,           observe_ ? preview_ : checkpoints_,
      memory_,          jev_,
      agent_,           [this] { return !observe_ && use_pass(places_.state, event_); }};
  Fencing fencing_{event_, around_};
  Narrator narrator_{event_, around_};
};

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
  auto event = agent->decode(std::move(payload));
  if (!event)
    return refuse(
        "standard input is not a hook event: one JSON object with hook_event_name and, for a call, "
        "tool_name");
  remove_fence_prefix(*event);
  if (event->as<policy::UnusedEvent>() == nullptr) Hook(*agent, *event, observe).answer(*source);
  return 0;
}

}  // namespace hook
