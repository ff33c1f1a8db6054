#include "policy/judge/judge.hpp"

#include <algorithm>

#include "effects/task_names.hpp"
#include "os/path.hpp"
#include "policy/judge/browser_call.hpp"
#include "policy/judge/steps.hpp"
#include "project/services/service.hpp"

namespace policy {
namespace {

// Running the project's tests runs its code in any case, so a task with a conventional name may use
// programs and options that no pack lists.
Waiver waiver_in_task(const effects::Frame& task, Waiver outer) {
  if (task.rewritten) return outer;
  if (task.as_defined && effects::is_conventional(task.name))
    return std::max(outer, Waiver::unfamiliar);
  const bool risky = effects::has_word_from(effects::List::risky_task_words, task.name);
  return risky && outer == Waiver::unfamiliar ? Waiver::none : outer;
}

// The frames that the current step lies in, outermost first.
class OpenFrames {
 public:
  OpenFrames(Review& review, Waiver outermost) : review_(review), open_{{0, outermost}} {}

  // Closes the frames that `frame` is not in, and opens those that lead to it.
  void move_to(size_t frame) {
    const size_t parent = review_.plan.frames[frame].parent;
    if (frame > open_.back().frame) {
      move_to(parent);
      return open(frame);
    }
    while (open_.back().frame > frame) close();
  }

  Findings findings() const {
    return {review_, review_.plan.frames[open_.back().frame], open_.back().waiver};
  }
  bool skipped() const { return open_.back().skipped; }

 private:
  struct Open {
    size_t frame;
    Waiver waiver;
    bool skipped = false;  // Nothing in it will happen.
    size_t doubts_before = 0;
  };

  void open(size_t position) {
    open_.push_back({position, open_.back().waiver, open_.back().skipped, review_.doubts});
    Open& inner = open_.back();
    const effects::Frame& frame = review_.plan.frames[position];
    if (frame.kind == effects::Frame::Kind::task)
      inner.waiver = waiver_in_task(frame, inner.waiver);
    if (frame.words.empty() || inner.skipped) return;
    inner.waiver = judge_command(findings());
    inner.skipped = only_prints_help(findings());
  }

  // A task that is named as a risky one asks, unless all of it proved routine.
  void close() {
    const Open inner = open_.back();
    open_.pop_back();
    const effects::Frame& frame = review_.plan.frames[inner.frame];
    if (frame.kind == effects::Frame::Kind::task && review_.doubts > inner.doubts_before &&
        open_.back().waiver != Waiver::all &&
        effects::has_word_from(effects::List::risky_task_words, frame.name))
      findings().raise(RuleId::task_risky_name, effects::shown(frame.name));
  }

  Review& review_;
  std::vector<Open> open_;
};

void judge_connection(Review& review, const effects::Connection& connection,
                      const Settings& settings) {
  const project::Service& service = connection.service;
  if (!service.remote || !connection.by_code ||
      std::ranges::count(settings.services, service.name()) > 0)
    return;
  const Rule& rule =
      built_in_rule(service.is_database() ? RuleId::database_remote : RuleId::service_live);
  if (review.rules.is_disabled(rule.id)) return;
  const std::string name = effects::shown(service.name());
  review.judgement.findings.push_back(
      {.level = rule.level,
       .rule = &rule,
       .detail = name +
                 (service.forwarder.empty() ? "" : ", which " + service.forwarder + " forwards") +
                 ", from " + effects::shown(service.source) +
                 ". A yes holds for this session, and `jev-autopilot allow --service " + name +
                 "` for good",
       .frame = &review.plan.frames[connection.frame],
       .consent = "service " + service.name()});
}

// Returns where findings about the call as a whole go.
Findings judge_steps(Review& review) {
  const effects::ToolCall& call = review.call;
  const effects::Plan& plan = review.plan;
  const bool marked = Findings{review, plan.frames[0]}.apply_name_rules(&Rule::tools, call.tool);
  for (const std::string& name : call.other_names)
    Findings{review, plan.frames[0]}.apply_name_rules(&Rule::tools, name);
  OpenFrames frames(review, marked ? Waiver::all : Waiver::none);
  auto remark = plan.remarks.begin();
  const auto judge_remarks_before = [&](size_t step) {
    for (; remark != plan.remarks.end() && remark->before <= step; ++remark) {
      frames.move_to(remark->frame);
      if (!frames.skipped()) judge_remark(frames.findings(), *remark);
    }
  };

  std::optional<bool> hosts_trusted;
  for (size_t i = 0; i < plan.steps.size(); ++i) {
    judge_remarks_before(i);
    const effects::Step& step = plan.steps[i];
    frames.move_to(step.frame);
    if (frames.skipped()) continue;
    Findings findings = frames.findings();
    findings.step = &step;
    if (const effects::Access* access = step.access()) judge_access(findings, step.effect, *access);
    if (const effects::Opaque* opaque = step.opaque()) judge_cause(findings, *opaque);
    if (step.effect == effects::Effect::connect)
      hosts_trusted = judge_transfer(findings, *step.transfer()) && hosts_trusted.value_or(true);
  }
  judge_remarks_before(plan.steps.size());
  frames.move_to(0);
  // "a.txt is committed" would reassure Jev about a call that also deletes an untracked b.txt.
  if (review.has_stake) review.judgement.facts.clear();
  if (call.kind == effects::ToolCall::Kind::search ||
      (call.kind == effects::ToolCall::Kind::fetch && !hosts_trusted.value_or(false)))
    frames.findings().raise(RuleId::unknown_tool, effects::shown(call.tool));
  return frames.findings();
}

}  // namespace

Judgement judge(const Call& call, const effects::Plan& plan, const Settings& settings) {
  Review review{call, plan, settings.rules};
  const Findings findings = judge_steps(review);
  if (call.kind == effects::ToolCall::Kind::browser)
    judge_browser_call(findings, call.browser_tool, call.input, settings.browser_origins);
  for (const effects::Step& step : plan.steps) {
    if (step.effect == effects::Effect::write && !plan.layout.named.loaded_file.empty() &&
        os::base_name(step.access()->target.named) == plan.layout.named.loaded_file)
      findings.raise(RuleId::guard_agent_settings,
                     plan.layout.display(step.access()->target.named));
  }
  for (const effects::Connection& connection : plan.connections)
    judge_connection(review, connection, settings);
  // Any change to the agent's settings asks. One that plainly weakens the guard is refused.
  const auto is_watched = [](const Finding& finding) {
    return finding.rule->tags.has(Tag::watched_settings);
  };
  if (!plan.threat_to_guard.empty() && std::ranges::any_of(review.judgement.findings, is_watched))
    findings.raise(RuleId::guard_disable, plan.threat_to_guard);
  return std::move(review.judgement);
}

}  // namespace policy
