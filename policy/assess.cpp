#include "policy/assess.hpp"

#include <algorithm>

#include "effects/path.hpp"
#include "effects/tools/predict.hpp"
#include "policy/judge/browser_call.hpp"
#include "policy/judge/judge.hpp"
#include "policy/judge/undoable.hpp"
#include "policy/rules/path_rules.hpp"

namespace policy {
namespace {

effects::Plan plan_of(const Event& event, const Context& context) {
  const Rulebook& rules = context.settings.rules;
  const std::vector<effects::MadeFile> made = files_made_in(context.session);
  effects::Places places = context.places;
  places.added = context.agent.added_folders;
  const effects::Knowledge known{context.facts,
                                 places,
                                 rules.added.programs,
                                 made,
                                 context.agent.shell,
                                 context.agent.session_mark,
                                 context.settings.trust.has(Trust::code),
                                 std::bind_front(is_private, std::cref(rules))};
  const std::string& cwd = is_located(event) ? event.cwd : context.places.project;
  if (event.call.kind != effects::ToolCall::Kind::browser) return predict(event.call, cwd, known);
  effects::ToolCall call = event.call;
  call.operands = browser_operands(event.browser_tool, event.input, context.facts);
  return predict(call, cwd, known);
}

}  // namespace

bool is_located(const Event& event) {
  return event.cwd.starts_with('/') && effects::Value{event.cwd}.known();
}

Assessment assess(const Event& event, const Context& context) {
  Assessment call{plan_of(event, context)};
  Review review{event.call, call.plan, context.settings.rules, context.facts,
                context.settings.trust};
  const Findings findings = judge(review);
  if (event.call.kind == effects::ToolCall::Kind::browser)
    judge_browser_call(findings, event.browser_tool, event.input, context.settings.browser_origins);
  for (const effects::Step& step : call.plan.steps) {
    if (step.effect == effects::Effect::write && !context.agent.loaded_file.empty() &&
        effects::base_name(step.access()->target.named) == context.agent.loaded_file)
      findings.raise(RuleId::guard_agent_settings,
                     call.plan.layout.display(step.access()->target.named));
  }
  // Any change to the agent's settings asks. One that plainly weakens the guard is refused.
  if (std::ranges::count(review.judgement.findings, &built_in_rule(RuleId::guard_claude_settings),
                         &Finding::rule) > 0) {
    if (std::string threat = context.threat_to_settings(call.plan); !threat.empty())
      findings.raise(RuleId::guard_disable, std::move(threat));
  }
  if (review.beyond_trust) review.judgement.trust_that_helps = {};
  call.judgement = std::move(review.judgement);
  if (call.judgement.level() == Class::risky)
    call.judgement.undoable = undoable(call.plan, context.facts);
  return call;
}

}  // namespace policy
