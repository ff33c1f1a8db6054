#include "policy/judge/findings.hpp"

#include <algorithm>

#include "effects/pattern.hpp"

namespace policy {
namespace {

constexpr size_t kMostFindings = 200;

}  // namespace

std::string Review::secret_in(const effects::Taint& taint) const {
  for (const auto& [source, name] : secret_files) {
    if ((taint.sources & source) != 0) return name;
  }
  return taint.secret;
}

void Findings::raise(RuleId id, std::string detail) const {
  const Rule& rule = built_in_rule(id);
  // With such a rule off the call is still not understood, so it is left to Jev and not approved.
  raise(rule, std::move(detail),
        review.rules.is_disabled(rule.id) ? Class::unknown : Class::forbidden);
}

void Findings::raise(const Rule& rule, std::string detail, Class at_most) const {
  const Class level =
      std::min({rule.level, at_most, frame.guessed ? Class::risky : Class::forbidden});
  auto& loosened = review.judgement.loosened_by;
  if (level == Class::routine && std::ranges::count(loosened, &rule) == 0)
    loosened.push_back(&rule);
  if (level == Class::routine || (level == Class::unknown && waiver == Waiver::all)) return;
  if (frame.guessed && (level == Class::unknown || rule.id.starts_with("unreadable."))) return;
  ++review.doubts;
  auto& findings = review.judgement.findings;
  const bool full = findings.size() >= kMostFindings && level <= review.judgement.level();
  if (full || std::ranges::any_of(findings, [&](const Finding& finding) {
        return finding.rule == &rule && finding.level == level && finding.detail == detail;
      })) {
    return;
  }
  findings.push_back({level, &rule, std::move(detail)});
}

void Findings::unfamiliar(RuleId id, std::string detail) const {
  if (waiver == Waiver::none) raise(id, std::move(detail));
}

void Findings::add_fact(const std::string& fact) const {
  auto& facts = review.judgement.facts;
  if (!fact.empty() && facts.size() < kMostFindings && std::ranges::count(facts, fact) == 0)
    facts.push_back(fact);
}

bool Findings::apply_name_rules(std::string_view Rule::*patterns, const std::string& name) const {
  bool routine = false;
  for (const Rule* rule : review.rules.host_and_tool_rules()) {
    if (!effects::matches_any(rule->*patterns, name, "\n", effects::Case::folded)) continue;
    routine = routine || (rule->level == Class::routine && effects::Value{name}.known());
    raise(*rule, effects::shown(name));
  }
  return routine;
}

}  // namespace policy
