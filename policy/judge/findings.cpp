#include "policy/judge/findings.hpp"

#include <algorithm>

#include "effects/pattern.hpp"
#include "policy/trust/coverage.hpp"

namespace policy {
namespace {

constexpr size_t kMostFindings = 200;

// Whether a finding in a guessed command shows that the code which holds it reaches outside.
bool reaches_out(const Rule& rule) {
  if (!is_built_in(rule)) return true;
  if (rule.level == Class::unknown) {
    return effects::matches_any(
        "network.* secret.* github.* cloud.* code.reaches-out unknown.write-outside "
        "unknown.outside-project unknown.needs-judgement",
        rule.id);
  }
  // A checkpoint covers what a script does to the project's files.
  return !effects::matches_any(
      "unreadable.* code.deletes loss.unresolved-target loss.stale-facts loss.missing-facts",
      rule.id);
}

// True if the user's `trust` covers the finding.
bool is_trusted(const Findings& findings, const Rule& rule, Class level) {
  Review& review = findings.review;
  const Site site{review.call,  review.plan,    review.rules,
                  review.facts, findings.frame, findings.step};
  const bool open = is_built_in(rule) && level != Class::forbidden && !findings.frame.guessed;
  const auto cover = open ? cover_for(site, id_of(rule)) : std::nullopt;
  review.beyond_trust = review.beyond_trust || !cover;
  if (!cover) return false;
  for (const Trust trust : {cover->trust, cover->or_else.value_or(cover->trust)}) {
    if (!review.trust.has(trust)) continue;
    review.judgement.trusted.add(trust);
    auto& loosened = review.judgement.loosened_by;
    if (cover->rule != nullptr && std::ranges::count(loosened, cover->rule) == 0)
      loosened.push_back(cover->rule);
    return true;
  }
  review.judgement.trust_that_helps.add(cover->trust);
  return false;
}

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
  if (frame.surveyed ||
      (frame.guessed && (level == Class::unknown || rule.id.starts_with("unreadable.")))) {
    // Too unsure to stop the call for, but sure enough not to trust the code.
    if (reaches_out(rule))
      Findings{review, review.plan.frames[0], waiver}.unfamiliar(RuleId::code_reaches_out,
                                                                 std::move(detail));
    return;
  }
  ++review.doubts;
  // Once nothing can make the call routine, the facts that trust needs are not worth asking for.
  if ((!review.trust.empty() || !review.beyond_trust) && is_trusted(*this, rule, level)) return;
  auto& findings = review.judgement.findings;
  const bool full = findings.size() >= kMostFindings && level <= review.judgement.level();
  if (full || std::ranges::any_of(findings, [&](const Finding& finding) {
        return finding.rule == &rule && finding.level == level && finding.detail == detail;
      })) {
    return;
  }
  findings.push_back({level, &rule, std::move(detail)});
}

void Findings::advise(const Rule& rule, std::string_view safer) const {
  auto& findings = review.judgement.findings;
  if (!findings.empty() && findings.back().rule == &rule) findings.back().safer = safer;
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
