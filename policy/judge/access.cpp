#include <algorithm>

#include "effects/catalogue.hpp"
#include "os/path.hpp"
#include "policy/judge/steps.hpp"
#include "policy/rules/path_rules.hpp"
#include "text/pattern.hpp"

namespace policy {
namespace {

struct Matched {
  bool routine = false;
  bool stopped = false;
};

std::vector<PathMatch> rules_for(const Review& review, effects::Effect effect,
                                 const effects::Access& access, bool recursive) {
  const Exists exists = [&](const std::string& path) {
    return review.written.contains(path) || review.plan.protected_present.contains(path);
  };
  return match_path_rules(review.rules, review.plan.layout, effect, access,
                          recursive ? exists : nullptr);
}

std::string display(const Findings& findings, const std::string& path) {
  return findings.review.plan.layout.display(path);
}

// A search selects by more than names, so a file it might reach asks at most. When it could reach
// any file, only the guard's and the user's rules ask.
void apply_rules_to_matching(const Findings& findings, effects::Effect effect,
                             const effects::Access& access) {
  if (!access.matching) {
    return findings.raise(RuleId::loss_unresolved_target,
                          "too many files in " + display(findings, access.target.path));
  }
  const bool any_file = access.target.below.value_or("*").ends_with('*');
  for (const std::string& path : *access.matching) {
    for (const PathMatch& match :
         rules_for(findings.review, effect, {{path, path}, access.zone}, false)) {
      if (match.rule->level == Class::routine) continue;
      const bool asks = !any_file || !is_built_in(*match.rule) || match.rule->tags.has(Tag::guard);
      findings.raise(*match.rule,
                     "may " + std::string(name_of(effect)) + ' ' + display(findings, path),
                     asks ? Class::risky : Class::unknown);
    }
  }
}

// A folder of keys also holds settings, and some files hold a secret only for some people.
bool is_tool_setting(const Review& review, const Rule& rule, const effects::Access& access) {
  const std::string& path = access.target.path;
  if (access.tree || !is_built_in(rule) || review.written.contains(path)) return false;
  if (effects::is_listed(effects::List::settings_beside_keys, path))
    return id_of(rule) == RuleId::secret_credentials;
  return access.plain_settings;
}

Matched apply_path_rules(const Findings& findings, effects::Effect effect,
                         const effects::Access& access, bool recursive) {
  Matched matched;
  for (const PathMatch& match : rules_for(findings.review, effect, access, recursive)) {
    // Showing only the names in a file of secrets is harmless, but the user's own rules hold.
    if (access.names_only && is_built_in(*match.rule)) continue;
    if (effect == effects::Effect::read && is_tool_setting(findings.review, *match.rule, access))
      continue;
    (match.rule->level == Class::routine ? matched.routine : matched.stopped) = true;
    const bool fills = effect == effects::Effect::write && match.at_most == Class::risky &&
                       access.how == effects::Writing::tree;
    findings.raise(*match.rule,
                   (fills ? "may write anywhere in " : std::string(name_of(effect)) + ' ') +
                       display(findings, access.target.pattern()),
                   match.at_most);
    if (fills) findings.advise(*match.rule, "Unpack or copy into a new folder.");
  }
  if (const Rule* rule = matched.stopped || access.holds_protected.empty()
                             ? nullptr
                             : protector_of(findings.review.rules, findings.review.plan.layout,
                                            effect, access.holds_protected)) {
    matched.stopped = true;
    findings.raise(*rule, std::string(name_of(effect)) + ' ' +
                              display(findings, access.target.pattern()) + ", which holds " +
                              display(findings, access.holds_protected));
  }
  apply_rules_to_matching(findings, effect, access);
  return matched;
}

// Asks if the path is a secret, or one of the guard's files, or is known to be changed against a
// rule.
void judge_mention(const Findings& findings, const effects::Access& access) {
  const auto apply = [&](effects::Effect effect, bool every_rule) {
    for (const PathMatch& match : rules_for(findings.review, effect, access, access.tree)) {
      if (every_rule || match.rule->tags.has(Tag::guard))
        findings.raise(*match.rule, "names " + display(findings, access.target.path), Class::risky);
    }
  };
  if (access.mentioned == effects::Mention::read) apply(effects::Effect::read, true);
  apply(effects::Effect::write, access.mentioned == effects::Mention::changed);
}

// Nobody is shown the file, but it goes where others may see it.
void judge_passing(const Findings& findings, const effects::Access& access) {
  const bool staged = access.passing == effects::Passing::staged;
  if (!access.matching)
    return findings.raise(RuleId::secret_packed,
                          "too many files in " + display(findings, access.target.path));
  for (const std::string& path : access.secrets_passed) {
    findings.raise(access.passing == effects::Passing::shown ? RuleId::secret_content
                   : staged                                  ? RuleId::secret_staged
                                                             : RuleId::secret_packed,
                   display(findings, path));
  }
}

void judge_read(const Findings& findings, const effects::Access& access) {
  if (access.passing) return judge_passing(findings, access);
  const bool stopped =
      apply_path_rules(findings, effects::Effect::read, access, access.tree).stopped;
  if (!stopped && !access.holds_secret) return;
  const std::string name = display(findings, access.target.path);
  if (!stopped) findings.raise(RuleId::secret_content, name);
  auto& secrets = findings.review.secret_files;
  if (std::ranges::none_of(secrets, [&](const auto& file) { return file.first == access.source; }))
    secrets.emplace_back(access.source, name);
}

void judge_write(const Findings& findings, const effects::Access& access) {
  // A test or a build may be given its own earlier output.
  if (access.assumed && findings.waiver != Waiver::none) return;
  if (access.assumed && access.how == effects::Writing::create &&
      access.zone == effects::Zone::project)
    return;
  findings.review.written.insert(access.target.path);
  if (apply_path_rules(findings, effects::Effect::write, access, access.tree).routine) return;
  if (access.resolved && access.zone == effects::Zone::outside) {
    findings.raise(access.replaces && !access.agent_made ? RuleId::loss_outside
                                                         : RuleId::unknown_write_outside,
                   "write " + display(findings, access.target.path));
  }
  if (access.stake) judge_stake(findings, *access.stake);
  if (access.rewrites)
    findings.raise_unless_saved(RuleId::loss_uncommitted,
                                "would rewrite " + display(findings, access.target.path));
  if (access.replaces && !access.rewrites && !access.agent_made)
    findings.raise_unless_saved(RuleId::loss_uncommitted,
                                "would overwrite " + display(findings, access.target.path));
}

// `rm -r folder/*` is as bad as removing a folder that must not be removed.
void judge_emptying(const Findings& findings, const effects::Location& folder) {
  const effects::Layout& layout = findings.review.plan.layout;
  const effects::Access whole{folder, layout.zone_of(folder.path)};
  if (os::is_within(layout.real.home, folder.path) ||
      !rules_for(findings.review, effects::Effect::remove, whole, false).empty())
    apply_path_rules(findings, effects::Effect::remove, whole, true);
}

void judge_removal(const Findings& findings, effects::Effect effect,
                   const effects::Access& access) {
  const effects::Location& target = access.target;
  if (!apply_path_rules(findings, effects::Effect::remove, access, access.tree).routine &&
      access.resolved) {
    const std::string name = display(findings, target.path);
    if (access.zone == effects::Zone::outside)
      findings.raise(RuleId::loss_outside, std::string(name_of(effect)) + ' ' + name);
    if (effect == effects::Effect::remove && target.below &&
        access.zone == effects::Zone::project &&
        !findings.review.plan.layout.is_disposable(os::join_path(target.path, *target.below)))
      findings.raise(RuleId::unknown_path, "whatever a search finds in " + name);
    if (access.stake) judge_stake(findings, *access.stake);
    if (effect == effects::Effect::remove && !access.agent_made)
      findings.raise_unless_saved(RuleId::loss_uncommitted, "would delete " + name);
  }
  for (const effects::Location& folder : access.empties) judge_emptying(findings, folder);
}

void judge_mode_change(const Findings& findings, const effects::Access& access) {
  // The mode of a folder decides whether what is in it can be reached.
  const bool locks = access.zone == effects::Zone::project &&
                     access.before == effects::Entry::Kind::directory &&
                     access.target.path != findings.review.plan.layout.real.project;
  if (!apply_path_rules(findings, effects::Effect::chmod, access, access.tree || locks).routine &&
      access.zone == effects::Zone::outside)
    findings.raise(RuleId::unknown_write_outside, "chmod " + display(findings, access.target.path));
}

// Switching branches or restoring a file only puts back what was committed, so it is left alone.
void judge_change_by_git(const Findings& findings, effects::Effect effect,
                         const effects::Access& access) {
  if (!text::matches_any("git rm|git mv|git clean", findings.frame.invocation.title(), "|")) return;
  for (const std::string& path : {access.target.path, access.holds_protected}) {
    if (const Rule* rule = path.empty() ? nullptr
                                        : protector_of(findings.review.rules,
                                                       findings.review.plan.layout, effect, path))
      findings.raise(*rule, std::string(name_of(effect)) + ' ' + display(findings, path));
  }
}

}  // namespace

void judge_access(const Findings& findings, effects::Effect effect, const effects::Access& access) {
  if (access.by_git && access.how != effects::Writing::records)
    judge_change_by_git(findings, effect, access);
  // What git takes is judged once for the whole command, and not file by file.
  if (access.by_git && effect == effects::Effect::remove)
    findings.raise_unless_saved(RuleId::loss_uncommitted,
                                "would delete " + display(findings, access.target.path));
  if (access.by_git) return access.stake ? judge_stake(findings, *access.stake) : void();
  if (access.is_unnamed()) return;
  if (access.mentioned) return judge_mention(findings, access);
  if (effect == effects::Effect::read) judge_read(findings, access);
  if (effect == effects::Effect::write) judge_write(findings, access);
  if (effect == effects::Effect::remove || effect == effects::Effect::move)
    judge_removal(findings, effect, access);
  if (effect == effects::Effect::chmod) judge_mode_change(findings, access);
}

}  // namespace policy
