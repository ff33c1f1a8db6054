#include "policy/trust/excuse.hpp"

#include <algorithm>

#include "os/path.hpp"
#include "policy/trust/coverage.hpp"

namespace policy {
namespace {

constexpr size_t kMostFindings = 200;

// Trust approves what cannot be foreseen or would be lost because it can be undone, and code that
// nobody has read because it is kept inside the project.
bool is_saved_enough(Trust trust, const project::Protection& protection) {
  return (trust != Trust::code && trust != Trust::discards) || protection.is_complete();
}

bool is_confined_enough(Trust trust, const project::Protection& protection) {
  return (trust != Trust::code && trust != Trust::installs) ||
         protection.confinement != project::Confinement::none;
}

bool may_apply(Trust trust, const project::Protection& protection) {
  return is_saved_enough(trust, protection) && is_confined_enough(trust, protection);
}

void add_once(Judgement& judgement, Finding finding) {
  const bool full =
      judgement.findings.size() >= kMostFindings && finding.level <= judgement.level();
  const auto is_same = [&](const Finding& other) {
    return other.rule == finding.rule && other.level == finding.level &&
           other.detail == finding.detail;
  };
  if (!full && std::ranges::none_of(judgement.findings, is_same))
    judgement.findings.push_back(std::move(finding));
}

}  // namespace

Judgement excuse(Judgement judgement, const Call& call, const effects::Plan& plan,
                 const project::Protection& protection, const Settings& settings,
                 std::span<const std::string> consents) {
  bool beyond_trust = false;
  for (Finding& finding : std::exchange(judgement.findings, {})) {
    if (!finding.consent.empty() && std::ranges::count(consents, finding.consent) > 0) continue;
    if (std::ranges::any_of(settings.calls, [&](const AllowedCall& allowed) {
          return allowed.lifts(*finding.rule, call, plan);
        }))
      continue;
    if (finding.unless_saved) {
      const std::string& path = finding.step->access()->target.path;
      const auto found = protection.exposed.find(path);
      if (found == protection.exposed.end()) continue;
      const project::Gap& gap = found->second;
      finding.detail +=
          (os::is_within(path, gap.path) ? ", which no checkpoint holds: "
                                         : ", and no checkpoint holds " + gap.name + ": ") +
          gap.why;
    }
    const bool open =
        is_built_in(*finding.rule) && finding.level != Class::forbidden && !finding.frame->guessed;
    auto cover = open ? cover_for({call, plan, settings.rules, *finding.frame, finding.step},
                                  id_of(*finding.rule))
                      : std::nullopt;
    if (cover && !is_saved_enough(cover->trust, protection) && protection.has(project::Lack::off))
      cover.reset();
    const auto lifts = [&](Trust trust) {
      return settings.trust.has(trust) && may_apply(trust, protection);
    };
    if (cover && cover->or_else && !lifts(cover->trust) && lifts(*cover->or_else))
      cover->trust = *cover->or_else;
    if (cover && lifts(cover->trust)) {
      judgement.trusted.add(cover->trust);
      if (cover->rule != nullptr && std::ranges::count(judgement.loosened_by, cover->rule) == 0)
        judgement.loosened_by.push_back(cover->rule);
      continue;
    }
    if (cover) judgement.trust_that_helps.add(cover->trust);
    beyond_trust = beyond_trust || !cover || !may_apply(cover->trust, protection);
    judgement.trust_withheld =
        judgement.trust_withheld || (cover && settings.trust.has(cover->trust));
    add_once(judgement, std::move(finding));
  }
  if (beyond_trust) judgement.trust_that_helps = {};
  return judgement;
}

}  // namespace policy
