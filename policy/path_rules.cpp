#include "policy/path_rules.hpp"

#include <algorithm>
#include <array>

#include "policy/built_in.hpp"
#include "policy/path.hpp"
#include "policy/pattern.hpp"
#include "text/strings.hpp"

namespace policy {
namespace {

struct Anchor {
  std::string_view name;
  std::string Places::*place;
};

constexpr std::array<Anchor, 10> kAnchors{{
    {"~", &Places::home},
    {"$HOME", &Places::home},
    {"$PROJECT", &Places::project},
    {"$CONFIG", &Places::config},
    {"$STATE", &Places::state},
    {"$DATA", &Places::data},
    {"$CLAUDE", &Places::claude},
    {"$PROGRAM", &Places::program},
    {"$RELAY", &Places::relay},
    {"$KEY_FILE", &Places::key_file},
}};

// A pattern as a folder, taken by the letter, and a pattern for the rest.
struct Anchored {
  std::string_view folder;
  std::string_view rest;
  bool anywhere = false;  // A bare name matches in any folder.
};

Anchored anchored(std::string_view pattern, const Places& places) {
  if (pattern[0] == '/' || pattern.starts_with("**/")) return {"/", pattern};
  const std::string_view head = pattern.substr(0, pattern.find('/'));
  if (pattern[0] == '~' || pattern[0] == '$') {
    const auto* anchor = std::ranges::find(kAnchors, head, &Anchor::name);
    if (anchor != kAnchors.end()) return {places.*anchor->place, pattern.substr(head.size())};
  }
  if (head.size() == pattern.size()) return {"/", pattern, true};
  return {places.project, pattern.starts_with("./") ? pattern.substr(1) : pattern};
}

bool matches_pattern(const Anchored& pattern, std::string_view path, Case letters) {
  if (pattern.anywhere) return matches(pattern.rest, base_name(path), letters);
  return is_within(path, pattern.folder) &&
         matches_path(pattern.rest, relative_to(path, pattern.folder), letters);
}

// The path up to the pattern's first wildcard.
std::string fixed_part(const Anchored& pattern) {
  if (pattern.anywhere || pattern.folder.empty() || pattern.rest.starts_with("**")) return "";
  const size_t wildcard = pattern.rest.find_first_of("*?[");
  const size_t end =
      wildcard == std::string_view::npos ? wildcard : pattern.rest.rfind('/', wildcard) + 1;
  return normal_path(pattern.folder, text::trim(pattern.rest.substr(0, end), "/"));
}

bool leads_toward(std::string_view folder, const Anchored& pattern) {
  if (pattern.anywhere || is_within(pattern.folder, folder)) return !pattern.anywhere;
  return is_within(folder, pattern.folder) &&
         pattern.rest.substr(pattern.rest.starts_with('/') ? 1 : 0)
             .starts_with(relative_to(folder, pattern.folder));
}

class PathMatcher {
 public:
  PathMatcher(Workspace& workspace, const Target& target, bool changes) : workspace_(workspace) {
    const bool some = target.below && *target.below != "*";
    const auto add = [&](const std::string& path) {
      std::string name = some ? join_path(path, *target.below) : path;
      if (std::ranges::find(names_, name) == names_.end()) names_.push_back(std::move(name));
    };
    add(target.path);
    add(target.named);
    const Places& real = workspace.places();
    const Places& named = workspace.named_places();
    for (const auto place : {&Places::home, &Places::project}) {
      if (real.*place != named.*place && is_within(target.path, real.*place)) {
        add(normal_path(named.*place, relative_to(target.path, real.*place)));
      }
    }
    if (changes) {
      for (const auto& [guarded, linked] : workspace.linked_settings()) {
        if (is_within(target.path, linked))
          add(normal_path(guarded, relative_to(target.path, linked)));
      }
    }
    for (const std::string& name : names_) pairs_ |= letter_pairs(name, false);
  }

  // For a rule that loosens, only the real path counts: a link could lead anywhere.
  bool names(const Rule& rule) {
    const std::string_view candidates =
        patterns_where(rule, [&](uint64_t needed) { return (needed & ~pairs_) == 0; });
    if (candidates.empty()) return false;
    const bool loosens = rule.level == Class::routine;
    const Places& places = loosens ? workspace_.places() : workspace_.named_places();
    return std::ranges::any_of(
        std::span(names_).first(loosens ? 1 : names_.size()), [&](const std::string& name) {
          return any_pattern(candidates, places, name, loosens ? Case::exact : Case::folded) &&
                 !any_pattern(rule.except, places, name, Case::exact);
        });
  }

  // Whether the target is a folder above something the rule names.
  bool holds(const Rule& rule, const Target& target, bool must_exist) {
    const Places& places = workspace_.named_places();
    const bool some = target.below && *target.below != "*";
    if (!folder_pairs_) folder_pairs_ = pairs_of_folder(target);
    std::string_view patterns =
        patterns_where(rule, [&](uint64_t spelled) { return (*folder_pairs_ & ~spelled) == 0; });
    for (std::string_view pattern; !(pattern = text::take_piece(patterns, "\n")).empty();) {
      const Anchored whole = anchored(pattern, places);
      const auto may_be_above = [&](const std::string& name) { return leads_toward(name, whole); };
      if (!may_be_above(target.path) && std::ranges::none_of(names_, may_be_above)) continue;
      const std::string inner = fixed_part(whole);
      if (inner.empty() ||
          (some && !pattern.ends_with("**") && !matches(*target.below, base_name(inner))))
        continue;
      const auto above = [&](const std::string& name) {
        return (name != inner || has_wildcard(pattern)) && is_within(inner, name);
      };
      if (!above(target.path) && std::ranges::none_of(names_, above)) continue;
      if (some && is_within(target.path, places.project) && pattern.ends_with("**")) continue;
      if (!must_exist || is_within(places.home, target.path) || workspace_.exists(inner))
        return true;
    }
    return false;
  }

 private:
  // A pattern for something inside a folder spells the folder's name, unless an anchor stands for
  // it.
  uint64_t pairs_of_folder(const Target& target) const {
    const auto pairs_of = [&](const std::string& folder) {
      const bool holds_anchor = std::ranges::any_of(kAnchors, [&](const Anchor& anchor) {
        return is_within(workspace_.named_places().*anchor.place, folder);
      });
      return holds_anchor ? 0 : letter_pairs(base_name(folder), false);
    };
    uint64_t common = pairs_of(target.path);
    for (const std::string& name : names_) common &= pairs_of(name);
    return common;
  }

  // Those of the rule's patterns that their hints do not rule out.
  template <typename Test>
  std::string_view patterns_where(const Rule& rule, Test may_match) {
    if (!is_built_in(rule)) return rule.paths;
    const auto position = &rule - built_in::kRules.data();
    const auto first =
        std::ranges::lower_bound(built_in::kPathHints, position, {}, &built_in::PathHint::position);
    candidates_.clear();
    std::string_view rest = rule.paths;
    auto read_up_to = first;
    for (auto hint = first; hint != built_in::kPathHints.end() && hint->position == position;
         ++hint) {
      if (!may_match(hint->pairs)) continue;
      std::string_view pattern;
      for (; read_up_to <= hint; ++read_up_to) pattern = text::take_piece(rest, "\n");
      candidates_.append(pattern).push_back('\n');
    }
    return candidates_;
  }

  static bool any_pattern(std::string_view patterns, const Places& places, const std::string& path,
                          Case letters) {
    for (std::string_view pattern; !(pattern = text::take_piece(patterns, "\n")).empty();) {
      if (matches_pattern(anchored(pattern, places), path, letters)) return true;
    }
    return false;
  }

  Workspace& workspace_;
  std::vector<std::string> names_;  // The real one first.
  uint64_t pairs_ = 0;
  std::optional<uint64_t> folder_pairs_;
  std::string candidates_;
};

}  // namespace

std::vector<PathMatch> match_path_rules(const Rulebook& rules, Workspace& workspace,
                                        Effect::Kind kind, const Target& target, bool recursive) {
  PathMatcher matcher(workspace, target, kind != Effect::Kind::read);
  const bool destroys = kind == Effect::Kind::remove || kind == Effect::Kind::chmod;
  const bool everything = !target.below || *target.below == "*";
  // Searching the project is everyday work, whatever it holds.
  const bool searches_project =
      kind == Effect::Kind::read && workspace.zone_of(target.path) == Zone::project;
  std::vector<PathMatch> found;
  for (const Rule* rule : rules.path_rules()) {
    if (!rule->effects.empty() && !text::one_of(name_of(kind), rule->effects)) continue;
    if (matcher.names(*rule)) {
      found.push_back({rule, Class::forbidden});
    } else if (recursive && rule->level != Class::routine &&
               !(searches_project && is_built_in(*rule)) &&
               !(kind == Effect::Kind::write && target.below &&
                 workspace.zone_of(target.path) == Zone::project) &&
               matcher.holds(*rule, target, kind != Effect::Kind::write)) {
      found.push_back({rule, destroys && everything ? Class::forbidden : Class::risky});
    }
  }
  return found;
}

bool is_wipe(const Rulebook& rules, Workspace& workspace, const Target& folder) {
  return is_within(workspace.places().home, folder.path) ||
         !match_path_rules(rules, workspace, Effect::Kind::remove, folder, false).empty();
}

}  // namespace policy
