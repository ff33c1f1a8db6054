#include "policy/judge/findings.hpp"

#include <algorithm>

#include "text/pattern.hpp"

namespace policy {
namespace {

constexpr size_t kMostFacts = 200;

// Whether a finding in a guessed command shows that the code which holds it reaches outside.
bool reaches_out(const Rule& rule) {
  if (!is_built_in(rule)) return true;
  if (rule.level == Class::unknown)
    return rule.tags.has_any({Tag::network, Tag::secret, Tag::github, Tag::cloud, Tag::outward});
  // A checkpoint covers what a script does to the project's files.
  return !rule.tags.has_any({Tag::unreadable, Tag::vague});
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
      (frame.guessed && (level == Class::unknown || rule.tags.has(Tag::unreadable)))) {
    // Too unsure to stop the call for, but sure enough not to trust the code.
    if (reaches_out(rule))
      Findings{review, review.plan.frames[0], waiver}.unfamiliar(RuleId::code_reaches_out,
                                                                 std::move(detail));
    return;
  }
  ++review.doubts;
  review.judgement.findings.push_back({level, &rule, std::move(detail), "", &frame, step});
}

void Findings::raise_unless_saved(RuleId id, std::string detail) const {
  // It is no doubt about the command, and no sign that guessed code reaches out.
  const Class level =
      review.rules.is_disabled(built_in_rule(id).id) ? Class::unknown : Class::risky;
  if (frame.surveyed || (level == Class::unknown && (frame.guessed || waiver == Waiver::all)))
    return;
  review.judgement.findings.push_back(
      {level, &built_in_rule(id), std::move(detail), "", &frame, step, true});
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
  if (!fact.empty() && facts.size() < kMostFacts && std::ranges::count(facts, fact) == 0)
    facts.push_back(fact);
}

bool Findings::apply_name_rules(std::string_view Rule::*patterns, const std::string& name) const {
  bool routine = false;
  for (const Rule* rule : review.rules.host_and_tool_rules()) {
    if (!text::matches_any(rule->*patterns, name, "\n", text::Case::folded)) continue;
    routine = routine || (rule->level == Class::routine && effects::Value{name}.known());
    raise(*rule, effects::shown(name));
  }
  return routine;
}

}  // namespace policy
