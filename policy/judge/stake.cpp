#include <array>

#include "policy/judge/steps.hpp"
#include "text/strings.hpp"

namespace policy {
namespace {

constexpr size_t kNamesShown = 5;

// "would discard 3 edited files: a, b, c; and 1 untracked file: d"
std::string lost_files(const effects::Layout& layout, const effects::Stake& stake) {
  constexpr auto kNouns = std::to_array<std::string_view>(
      {"edited file", "staged file", "untracked file", "ignored file", "nested checkout"});
  std::vector<std::string> groups;
  for (size_t kind = 0; kind < kNouns.size(); ++kind) {
    std::vector<std::string> names;
    size_t count = 0;
    for (const effects::Change& change : stake.files) {
      if (change.kind == static_cast<effects::Change::Kind>(kind) && ++count <= kNamesShown)
        names.push_back(layout.display(change.path));
    }
    if (count == 0) continue;
    groups.push_back(text::count_of(count, kNouns.at(kind)) + ": " + text::join(names, ", ") +
                     (count > kNamesShown ? ", …" : ""));
  }
  return "would " + stake.words + ' ' + text::join(groups, "; and ");
}

}  // namespace

void judge_stake(const Findings& findings, const effects::Stake& stake) {
  switch (stake.kind) {
    case effects::Stake::Kind::nothing:
      return findings.add_fact(stake.words);
    case effects::Stake::Kind::files:
      return findings.raise(RuleId::loss_uncommitted,
                            lost_files(findings.review.plan.layout, stake));
    case effects::Stake::Kind::commits:
      return findings.raise(RuleId::loss_commits, stake.words);
    case effects::Stake::Kind::stashes:
      return findings.raise(RuleId::loss_stash, stake.words);
    case effects::Stake::Kind::git_files:
      return findings.raise(RuleId::unknown_path, stake.words);
    case effects::Stake::Kind::elsewhere:
      return findings.raise(RuleId::loss_outside, stake.words);
    case effects::Stake::Kind::outdated:
      return findings.raise(RuleId::loss_stale_facts, stake.words);
    case effects::Stake::Kind::unanswered:
      return findings.raise(RuleId::loss_missing_facts, stake.words);
    case effects::Stake::Kind::unresolved:
      return findings.raise(RuleId::loss_unresolved_target, stake.words);
  }
}

}  // namespace policy
