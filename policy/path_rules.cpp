#include "policy/path_rules.hpp"

#include <algorithm>
#include <array>

#include "policy/path.hpp"
#include "policy/pattern.hpp"
#include "text/strings.hpp"

namespace policy {
namespace {

struct Anchor {
  std::string_view name;
  std::string Places::*place;
};

constexpr std::array<Anchor, 11> kAnchors{{
    {"~", &Places::home},
    {"$HOME", &Places::home},
    {"$PROJECT", &Places::project},
    {"$CONFIG", &Places::config},
    {"$STATE", &Places::state},
    {"$DATA", &Places::data},
    {"$CLAUDE", &Places::claude},
    {"$PROGRAM", &Places::program},
    {"$RELAY", &Places::relay},
    {"$PLUGIN", &Places::plugin},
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
  }

  // For a rule that loosens, only the real path counts: a link could lead anywhere.
  bool names(const Rule& rule) {
    const bool loosens = rule.level == Class::routine;
    const Places& places = loosens ? workspace_.places() : workspace_.named_places();
    return std::ranges::any_of(
        std::span(names_).first(loosens ? 1 : names_.size()), [&](const std::string& name) {
          return any_pattern(rule.paths, places, name, loosens ? Case::exact : Case::folded) &&
                 !any_pattern(rule.except, places, name, Case::exact);
        });
  }

  // Whether the target is a folder above something the rule names.
  bool holds(const Rule& rule, const Target& target, bool must_exist) {
    const Places& places = workspace_.named_places();
    const bool some = target.below && *target.below != "*";
    std::string_view patterns = rule.paths;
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
  static bool any_pattern(std::string_view patterns, const Places& places, const std::string& path,
                          Case letters) {
    for (std::string_view pattern; !(pattern = text::take_piece(patterns, "\n")).empty();) {
      if (matches_pattern(anchored(pattern, places), path, letters)) return true;
    }
    return false;
  }

  Workspace& workspace_;
  std::vector<std::string> names_;  // The real one first.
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
