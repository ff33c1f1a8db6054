#include <algorithm>
#include <array>

#include "policy/judge/steps.hpp"
#include "text/strings.hpp"

namespace policy {
namespace {

constexpr size_t kNamesShown = 5;

// "would discard 3 edited files: a, b, c; and 1 untracked file: d"
std::string lost_files(const effects::Layout& layout, const effects::Stake& stake) {
  constexpr auto kNouns =
      std::to_array<std::string_view>({"edited file", "staged file", "untracked file",
                                       "ignored file", "unversioned file", "nested checkout"});
  std::vector<std::string> groups;
  for (size_t kind = 0; kind < kNouns.size(); ++kind) {
    std::vector<std::string> names;
    size_t places = 0;
    size_t count = 0;
    bool more = false;
    for (const effects::Change& change : stake.files) {
      if (change.kind != static_cast<effects::Change::Kind>(kind)) continue;
      count += change.files;
      more = more || change.more_files;
      if (++places <= kNamesShown)
        names.push_back(layout.display(change.path) + (change.files > 1 ? "/" : ""));
    }
    if (count == 0) continue;
    groups.push_back((more ? "at least " : "") + text::count_of(count, kNouns.at(kind)) + ": " +
                     text::join(names, ", ") + (places > kNamesShown ? ", …" : ""));
  }
  return "would " + stake.words + ' ' + text::join(groups, "; and ");
}

void raise_lost_files(const Findings& findings, const effects::Stake& stake) {
  findings.raise(RuleId::loss_uncommitted, lost_files(findings.review.plan.layout, stake));
  const bool committable = std::ranges::all_of(stake.files, [](const effects::Change& change) {
    return change.kind <= effects::Change::Kind::untracked;
  });
  if (!committable)
    findings.advise(built_in_rule(RuleId::loss_uncommitted), "Copy it somewhere safe first.");
}

}  // namespace

void judge_stake(const Findings& findings, const effects::Stake& stake) {
  if (stake.kind != effects::Stake::Kind::nothing) findings.review.has_stake = true;
  switch (stake.kind) {
    case effects::Stake::Kind::nothing:
      return findings.add_fact(stake.words);
    case effects::Stake::Kind::files:
      return raise_lost_files(findings, stake);
    case effects::Stake::Kind::commits:
    case effects::Stake::Kind::default_branch_commits:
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
