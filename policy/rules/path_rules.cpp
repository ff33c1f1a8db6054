#include "policy/rules/path_rules.hpp"

#include <algorithm>
#include <array>

#include "os/path.hpp"
#include "text/pattern.hpp"
#include "text/strings.hpp"

namespace policy {
namespace {

struct Anchor {
  std::string_view name;
  std::string effects::Places::*place;
};

constexpr std::array<Anchor, 10> kAnchors{{
    {"~", &effects::Places::home},
    {"$HOME", &effects::Places::home},
    {"$PROJECT", &effects::Places::project},
    {"$CONFIG", &effects::Places::config},
    {"$STATE", &effects::Places::state},
    {"$DATA", &effects::Places::data},

    {"$PROGRAM", &effects::Places::program},
    {"$RELAY", &effects::Places::relay},
    {"$PLUGIN", &effects::Places::plugin},

    {"$KEY_FILE", &effects::Places::key_file},
}};

// A pattern as a folder, taken by the letter, and a pattern for the rest.
struct Anchored {
  std::string_view folder;
  std::string_view rest;
  bool anywhere = false;  // A bare name matches in any folder.
};

Anchored anchored(std::string_view pattern, const effects::Places& places) {
  if (pattern[0] == '/' || pattern.starts_with("**/")) return {"/", pattern};
  const std::string_view head = pattern.substr(0, pattern.find('/'));
  if (pattern[0] == '~' || pattern[0] == '$') {
    const auto* anchor = std::ranges::find(kAnchors, head, &Anchor::name);
    if (anchor != kAnchors.end()) return {places.*anchor->place, pattern.substr(head.size())};
    if (const auto agent = places.agents.find(head); agent != places.agents.end())
      return {agent->second, pattern.substr(head.size())};
  }
  if (head.size() == pattern.size()) return {"/", pattern, true};
  return {places.project, pattern.starts_with("./") ? pattern.substr(1) : pattern};
}

bool matches_pattern(const Anchored& pattern, std::string_view path, text::Case letters) {
  if (pattern.anywhere) return text::matches(pattern.rest, os::base_name(path), letters);
  return os::is_within(path, pattern.folder) &&
         text::matches_path(pattern.rest, os::relative_to(path, pattern.folder), letters);
}

// The path up to the pattern's first wildcard.
std::string fixed_part(const Anchored& pattern) {
  if (pattern.anywhere || pattern.folder.empty() || pattern.rest.starts_with("**")) return "";
  const size_t wildcard = pattern.rest.find_first_of("*?[");
  const size_t end =
      wildcard == std::string_view::npos ? wildcard : pattern.rest.rfind('/', wildcard) + 1;
  return os::normal_path(pattern.folder, text::trim(pattern.rest.substr(0, end), "/"));
}

bool leads_toward(std::string_view folder, const Anchored& pattern) {
  if (pattern.anywhere || os::is_within(pattern.folder, folder)) return !pattern.anywhere;
  return os::is_within(folder, pattern.folder) &&
         pattern.rest.substr(pattern.rest.starts_with('/') ? 1 : 0)
             .starts_with(os::relative_to(folder, pattern.folder));
}

class PathMatcher {
 public:
  PathMatcher(const effects::Layout& layout, const effects::Access& access) : layout_(layout) {
    const effects::Location& target = access.target;
    const bool some = target.below && *target.below != "*";
    const auto add = [&](const std::string& path) {
      std::string name = some ? os::join_path(path, *target.below) : path;
      if (std::ranges::find(names_, name) == names_.end()) names_.push_back(std::move(name));
    };
    add(target.path);
    add(target.named);
    const effects::Places& real = layout.real;
    const effects::Places& named = layout.named;
    for (const auto place : {&effects::Places::home, &effects::Places::project}) {
      if (real.*place != named.*place && os::is_within(target.path, real.*place)) {
        add(os::normal_path(named.*place, os::relative_to(target.path, real.*place)));
      }
    }
    for (const std::string& alias : access.aliases) add(alias);
  }

  // For a rule that loosens, only the real path counts: a link could lead anywhere.
  bool names(const Rule& rule) {
    const bool loosens = rule.level == Class::routine;
    const effects::Places& places = loosens ? layout_.real : layout_.named;
    return std::ranges::any_of(
        std::span(names_).first(loosens ? 1 : names_.size()), [&](const std::string& name) {
          return (any_pattern(rule.paths, places, name,
                              loosens ? text::Case::exact : text::Case::folded) ||
                  (!loosens && !is_built_in(rule) &&
                   (names_folder_above(rule, places, name) || names_from_top(rule, name)))) &&
                 !any_pattern(rule.except, places, name, text::Case::exact);
        });
  }

  // Whether the target is a folder above something the rule names, and `exists` if that is given.
  bool holds(const Rule& rule, const effects::Location& target, const Exists& exists) {
    const effects::Places& places = layout_.named;
    const bool some = target.below && *target.below != "*";
    std::string_view patterns = rule.paths;
    for (std::string_view pattern; !(pattern = text::take_piece(patterns, "\n")).empty();) {
      const Anchored whole = anchored(pattern, places);
      const auto may_be_above = [&](const std::string& name) { return leads_toward(name, whole); };
      if (!may_be_above(target.path) && std::ranges::none_of(names_, may_be_above)) continue;
      const std::string inner = fixed_part(whole);
      if (inner.empty() ||
          (some && !pattern.ends_with("**") && !text::matches(*target.below, os::base_name(inner))))
        continue;
      const auto above = [&](const std::string& name) {
        return (name != inner || text::has_wildcard(pattern)) && os::is_within(inner, name);
      };
      if (!above(target.path) && std::ranges::none_of(names_, above)) continue;
      if (some && os::is_within(target.path, places.project) && pattern.ends_with("**")) continue;
      if (!exists || os::is_within(places.home, target.path) || exists(inner)) return true;
    }
    return false;
  }

 private:
  // A user's rule on a folder stops what is done in it, unless the whole project lies there.
  bool names_folder_above(const Rule& rule, const effects::Places& places,
                          const std::string& path) const {
    const auto holds_project = [&](const std::string& folder) {
      return os::is_within(layout_.named.project, folder) ||
             os::is_within(layout_.real.project, folder);
    };
    for (std::string_view pattern : text::split(rule.paths, "\n")) {
      // As in .gitignore, `migrations/` is a folder of that name at any depth.
      const bool is_folder = pattern.size() > 1 && pattern.ends_with('/');
      if (is_folder) pattern.remove_suffix(1);
      const bool is_wild = text::has_wildcard(os::base_name(pattern));
      if (is_wild && !is_folder) continue;
      // It is not known whether the path itself is a folder.
      for (std::string folder = is_wild ? os::parent_of(path) : path;
           folder.size() > 1 && !holds_project(folder); folder = os::parent_of(folder)) {
        if (any_pattern(pattern, places, folder, text::Case::folded)) return true;
      }
    }
    return false;
  }

  // A rule that was written at the top of a checkout holds in a session begun further down.
  bool names_from_top(const Rule& rule, const std::string& path) const {
    effects::Places places = layout_.named;
    if (places.checkout.empty() || places.checkout == places.project) return false;
    places.project = places.checkout;
    return any_pattern(rule.paths, places, path, text::Case::folded) ||
           names_folder_above(rule, places, path);
  }

  static bool any_pattern(std::string_view patterns, const effects::Places& places,
                          const std::string& path, text::Case letters) {
    for (std::string_view pattern; !(pattern = text::take_piece(patterns, "\n")).empty();) {
      if (matches_pattern(anchored(pattern, places), path, letters)) return true;
    }
    return false;
  }

  const effects::Layout& layout_;
  std::vector<std::string> names_;  // The real one first.
};

// Whether it matters to the rule what a folder holds.
bool looks_inside(const Rule& rule, effects::Effect effect, const effects::Access& access) {
  const bool in_project = access.zone == effects::Zone::project;
  // Searching the project is everyday work, whatever it holds.
  const bool searches_project = effect == effects::Effect::read && in_project;
  const bool writes_found = effect == effects::Effect::write && access.target.below && in_project;
  return rule.level != Class::routine && !writes_found && !(searches_project && is_built_in(rule));
}

}  // namespace

std::vector<PathMatch> match_path_rules(const Rulebook& rules, const effects::Layout& layout,
                                        effects::Effect effect, const effects::Access& access,
                                        const Exists& inside) {
  const effects::Location& target = access.target;
  PathMatcher matcher(layout, access);
  const bool destroys = effect == effects::Effect::remove || effect == effects::Effect::chmod;
  const bool everything = !target.below || *target.below == "*";
  std::vector<PathMatch> found;
  for (const Rule* rule : rules.path_rules()) {
    if (!rule->effects.empty() && !rule->effects.has(effect)) continue;
    if (matcher.names(*rule)) {
      found.push_back({rule, Class::forbidden});
    } else if (inside && looks_inside(*rule, effect, access) &&
               matcher.holds(*rule, target, effect == effects::Effect::write ? nullptr : inside)) {
      found.push_back({rule, destroys && everything ? Class::forbidden : Class::risky});
    }
  }
  return found;
}

std::vector<std::string> protected_below(const Rulebook& rules, const effects::Layout& layout,
                                         effects::Effect effect, const effects::Access& access) {
  std::vector<std::string> paths;
  if (effect == effects::Effect::write) return paths;  // What it may write need not exist.
  PathMatcher matcher(layout, access);
  const Exists note = [&](const std::string& path) {
    paths.push_back(path);
    return false;
  };
  for (const Rule* rule : rules.path_rules()) {
    if ((rule->effects.empty() || rule->effects.has(effect)) && looks_inside(*rule, effect, access))
      matcher.holds(*rule, access.target, note);
  }
  return paths;
}

bool protects_paths(const Rulebook& rules) {
  return std::ranges::any_of(rules.added.rules, [](const Rule& rule) {
    return !rule.paths.empty() && rule.level >= Class::risky;
  });
}

bool names_path(const Rule& rule, const effects::Layout& layout, const std::string& path) {
  return PathMatcher(layout, {{path, path}, layout.zone_of(path)}).names(rule);
}

const Rule* protector_of(const Rulebook& rules, const effects::Layout& layout,
                         effects::Effect effect, const std::string& path) {
  const auto found = std::ranges::find_if(rules.added.rules, [&](const Rule& rule) {
    return !rule.paths.empty() && rule.level >= Class::risky &&
           (rule.effects.empty() || rule.effects.has(effect)) && names_path(rule, layout, path);
  });
  return found == rules.added.rules.end() ? nullptr : &*found;
}

bool is_private(const Rulebook& rules, const effects::Layout& layout,
                const effects::Access& access) {
  return std::ranges::any_of(
      match_path_rules(rules, layout, effects::Effect::read, access),
      [](const PathMatch& match) { return match.rule->level != Class::routine; });
}

}  // namespace policy
