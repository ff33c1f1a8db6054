#include "hook/pipeline.hpp"

#include <algorithm>

#include "effects/tools/predict.hpp"
#include "hook/notes.hpp"
#include "os/path.hpp"
#include "policy/honour.hpp"
#include "policy/judge/judge.hpp"
#include "policy/model.hpp"
#include "policy/rules/path_rules.hpp"
#include "policy/stop.hpp"
#include "policy/trust/excuse.hpp"
#include "project/protection.hpp"
#include "text/pattern.hpp"
#include "text/strings.hpp"

namespace hook {
namespace {

using policy::Class;
using policy::Event;
using policy::Verdict;

// What prediction is told of the machine, the session and the agent's own settings.
class Foresight {
 public:
  Foresight(const Event& event, const Surroundings& around)
      : event_(event),
        around_(around),
        agent_(around.agent.settings_for(event, around.places, around.facts)),
        places_(around.places) {
    places_.added = agent_.added_folders;
    places_.loaded_file = agent_.loaded_file;
  }

  effects::Plan predict() const {
    const policy::Call& call = event_.call();
    effects::Plan plan = effects::predict(
        call, policy::is_located(event_) ? event_.cwd : places_.project, knowledge());
    plan.threat_to_guard = around_.agent.threat_in_call(call, plan, around_.facts);
    if (event_.can.approve) plan.users_own_rule = agent_.rule_over(call, plan);
    return plan;
  }

  project::Protection protect(const effects::Plan& plan) const {
    project::Protection protection = around_.protector.protect(event_, plan);
    const effects::Knowledge known = knowledge();
    for (const effects::Step& step : plan.steps) {
      for (const project::Gap& gap : protection.gaps) {
        if (!effects::loses_unsaved(step, gap.path, known)) continue;
        protection.exposed.emplace(step.access()->target.path, gap);
        break;
      }
    }
    if (event_.call().kind == effects::ToolCall::Kind::shell && plan.is_opaque())
      confine(protection);
    return protection;
  }

 private:
  void confine(project::Protection& protection) const {
    if (agent_.confining == agents::Confining::by_sandbox)
      protection.confinement = project::Confinement::sandbox;
    if (agent_.confining != agents::Confining::by_fence) return;
    const auto& known = around_.memory.session().fence_obstacle;
    protection.unconfined = !around_.settings.fence ? "your config.yaml has `fence: off`"
                            : known                 ? *known
                                                    : around_.protector.obstacle_to_fence();
    if (protection.unconfined.empty()) protection.confinement = project::Confinement::fence;
  }

  effects::Knowledge knowledge() const {
    const policy::Rulebook& rules = around_.settings.rules;
    effects::Knowledge known{
        around_.facts,
        places_,
        rules.added.programs,
        [this](const std::string& path) { return policy::made_in(around_.memory.session(), path); },
        agent_.shell,
        agent_.session_mark,
        around_.settings.trust.has(policy::Trust::code),
        std::bind_front(policy::is_private, std::cref(rules)),
        std::bind_front(policy::protected_below, std::cref(rules)),
        [this] { return around_.memory.session().stashed_nothing; }};
    if (policy::protects_paths(rules)) {
      known.is_protected = [&rules](const effects::Layout& layout, effects::Effect effect,
                                    const std::string& path) {
        return policy::protector_of(rules, layout, effect, path) != nullptr;
      };
    }
    return known;
  }

  const Event& event_;
  const Surroundings& around_;
  agents::AgentSettings agent_;
  effects::Places places_;
};

// Reading the session is a quarter of the work for a call that code alone finds harmless.
const policy::Session& session_for(const Event& event, const policy::Assessment& call,
                                   const Surroundings& around) {
  static const policy::Session kUnneeded;
  const bool settled = call.judgement.level() == Class::routine && !call.planted &&
                       call.plan.only_reads() && !event.can.block &&
                       around.settings.approvals != policy::Approvals::jev;
  return settled ? kUnneeded : around.memory.session();
}

std::span<const std::string> consents_for(const policy::Judgement& judgement,
                                          const Surroundings& around) {
  if (std::ranges::all_of(judgement.findings,
                          [](const policy::Finding& finding) { return finding.consent.empty(); }))
    return {};
  return around.memory.session().consents;
}

// What the agent's files of instructions forbid, unless the latest prompt asks for just that.
std::vector<policy::Prohibition> instructions_for(const Surroundings& around) {
  constexpr size_t kMostFiles = 200;
  const std::vector<std::string>& prompts = around.memory.session().prompts;
  std::vector<std::string> files = around.agent.instruction_files(around.places, around.facts);
  std::vector<policy::Prohibition> all;
  for (size_t next = 0; next < std::min(files.size(), kMostFiles); ++next) {
    const std::string text = around.facts.contents(files[next]).value_or("");
    for (policy::Prohibition& one : policy::prohibitions_in(text)) {
      one.source = files[next];
      if (prompts.empty() || (one.act == policy::Act::edit && one.object.empty()) ||
          !policy::lifts(prompts.back(), one))
        all.push_back(std::move(one));
    }
    // A word such as @docs/git.md brings in another file.
    for (const std::string_view word :
         text::split(text::contains(text, '@') ? std::string_view(text) : "")) {
      if (!text::matches("@?*.md", word)) continue;
      std::string path = word[1] == '~'
                             ? around.places.home + std::string(word.substr(2))
                             : os::normal_path(os::parent_of(files[next]), word.substr(1));
      if (std::ranges::count(files, path) == 0) files.push_back(std::move(path));
    }
  }
  return all;
}

// Sends at most one request, and weighs the answers.
void ask_and_weigh(Outcome& outcome, const Surroundings& around) {
  policy::CodeDecision& code = outcome.inquiry.code;
  std::optional<jev::Request>& request = outcome.inquiry.request;
  if (request) {
    policy::fit_to_window(*request, code, around.settings.limits);
    outcome.reply = around.jev.ask(*request);
    outcome.scores = policy::admit(*outcome.reply, code, around.settings);
  }
  outcome.thresholds =
      policy::thresholds_for(outcome.reply ? outcome.reply->model : "", around.settings);
  outcome.decision = policy::weigh(code, outcome.scores, outcome.thresholds);
}

// An agent requests permission only for a call that it would prompt for, and that was logged
// before.
bool is_worth_logging(const Event& event, Verdict verdict) {
  if (event.is_at(policy::Attempt::Stage::permission_request))
    return verdict == Verdict::deny || verdict == Verdict::allow;
  return event.call().kind != effects::ToolCall::Kind::internal || verdict != Verdict::none;
}

// What /jev-autopilot:undo and /jev-autopilot:review run. They end in `|| true`, since the agent
// would show any other status as a crash.
bool is_users_own_command(const Event& event, const effects::Plan& plan) {
  const auto& frames = plan.frames;
  const bool is_alone = frames.size() == 2 ||
                        (frames.size() == 3 && effects::command_text(frames[2].words) == "true");
  return event.as<policy::Attempt>()->by_user && is_alone &&
         text::matches_any("jev-autopilot undo|jev-autopilot review", frames[1].invocation.title(),
                           "|");
}

Outcome decide_call(const Event& event, const Surroundings& around) {
  const policy::Settings& settings = around.settings;
  const Foresight foresight(event, around);
  Outcome outcome;
  auto& [plan, protection, judgement, planted, instructed] = outcome.call;

  plan = foresight.predict();
  if (is_users_own_command(event, plan)) return {};
  judgement = policy::judge(event.call(), plan, settings);
  if (judgement.level() != Class::forbidden && !plan.only_reads())
    protection = foresight.protect(plan);
  const auto consents = consents_for(judgement, around);
  judgement =
      policy::excuse(std::move(judgement), event.call(), plan, protection, settings, consents);
  if (policy::could_be_planted(plan, judgement.level()))
    planted = policy::find_planted(plan, judgement.level(), around.memory.seen(),
                                   around.memory.session().prompts);
  if (event.can.approve && !plan.only_reads() && judgement.level() < Class::risky)
    instructed = instructions_for(around);
  outcome.inquiry =
      policy::examine_call(event, outcome.call, session_for(event, outcome.call, around), settings);
  ask_and_weigh(outcome, around);

  if (outcome.decision.verdict == Verdict::ask && !event.can.ask && around.has_pass())
    outcome.decision = policy::decided(Verdict::none, policy::Ground::user_pass);
  outcome.decision =
      policy::without_waiting(std::move(outcome.decision), event, outcome.inquiry, settings);
  outcome.decided = is_worth_logging(event, outcome.decision.verdict);
  if (outcome.decision.verdict != Verdict::deny) note_call(event, outcome, around);
  return outcome;
}

Outcome decide_stop(const Event& event, Outcome outcome, const Surroundings& around) {
  outcome.decided = true;
  outcome.inquiry = policy::examine_stop(event, around.memory.session(), around.settings);
  ask_and_weigh(outcome, around);
  if (outcome.decision.verdict == Verdict::nudge && !note_nudge(event, outcome.decision, around))
    outcome.decision = policy::decided(Verdict::none, policy::Ground::stop_uncounted,
                                       "The nudge could not be counted.");
  return outcome;
}

// A second try only leads to a prompt, so it is of use only where a person could answer that.
Outcome decide_block(const Event& event, const Surroundings& around) {
  const effects::Plan plan = Foresight(event, around).predict();
  Outcome outcome;
  if (around.agent.attended() && !around.settings.refuses_asks &&
      policy::judge(event.call(), plan, around.settings).level() != Class::forbidden) {
    bool is_first = false;
    outcome.retry = around.memory.update([&](policy::Session& session) {
      is_first =
          policy::remember_block(session, *event.as<policy::Blocked>(), around.settings.secrets);
    }) && is_first;
  }
  return outcome;
}

Outcome decide_change(const policy::SettingsChange& change, const Surroundings& around) {
  const std::string threat =
      around.agent.threat_in_change(change, around.memory.session(), around.places, around.facts);
  Outcome outcome{.decided = true,
                  .inquiry = policy::examine_change(change, threat, around.settings)};
  ask_and_weigh(outcome, around);
  return outcome;
}

}  // namespace

Outcome handle(const Event& event, const Surroundings& around) {
  Outcome noted = note_event(event, around, [&] { return Foresight(event, around).predict(); });
  if (event.as<policy::Attempt>() != nullptr) return decide_call(event, around);
  if (event.as<policy::Blocked>() != nullptr) return decide_block(event, around);
  if (event.as<policy::Stop>() != nullptr) return decide_stop(event, std::move(noted), around);
  if (const auto* change = event.as<policy::SettingsChange>())
    return decide_change(*change, around);
  return noted;
}

}  // namespace hook
