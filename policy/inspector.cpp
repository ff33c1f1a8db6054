#include "policy/inspector.hpp"

#include <algorithm>
#include <stdexcept>

#include "policy/command/braces.hpp"
#include "policy/loss.hpp"
#include "policy/path.hpp"
#include "policy/path_rules.hpp"
#include "policy/pattern.hpp"
#include "text/redact.hpp"
#include "text/strings.hpp"
#include "text/url.hpp"

namespace policy {
namespace {

constexpr size_t kMostRecords = 200;
constexpr size_t kLongestDefinition = 65536;  // More than Jev is shown, so that a cut is noticed.

bool is_sink(std::string_view path) {
  return text::one_of(path, "/dev/null /dev/stdout /dev/stderr /dev/tty /dev/fd/1 /dev/fd/2");
}

// Settings files that are harmless for most people, and where some keep a token.
bool holds_secret(Workspace& workspace, const Target& target) {
  if (!is_listed("may_hold_secrets", target.named)) return false;
  const Value stored = workspace.contents(target.path).value_or(Value());
  return std::ranges::any_of(text::lines(stored.text), [](std::string_view line) {
    // Redaction also hides the name in ssh://name@host, which is no secret.
    const size_t at = line.find('@', line.find("://"));
    if (at != std::string_view::npos && at - line.find("://") < 24 &&
        line.rfind(':', at) == line.find("://"))
      line.remove_prefix(at);
    return text::redact(line) != line;
  });
}

std::string as_pattern(std::string_view text) {
  std::string pattern;
  append_escaped(pattern, text);
  std::ranges::replace(pattern, kAnyWord, '*');
  return pattern;
}

// The files of a list that a path with an unknown word in its last name could be, or hold.
std::vector<std::string> could_stand_for(const Value& path, std::string_view list) {
  const std::string whole = as_path(path);
  if (!text::contains(base_name(whole), {&kAnyWord, 1})) return {};
  const std::string pattern = as_pattern(base_name(whole));
  const std::string folder = parent_of(whole);
  const auto fits = [&](std::string_view name) {
    return (name[0] != '.' || pattern[0] == '.') && matches(pattern, name);
  };
  std::vector<std::string> found;
  for (const std::string_view file : text::split(built_in_list(list))) {
    const std::string_view top = file.substr(0, file.find('/'));
    if (fits(top)) found.push_back(join_path(folder, file));
    if (base_name(folder) == top && fits(base_name(file)))
      found.push_back(join_path(folder, base_name(file)));
  }
  return found;
}

}  // namespace

void Inspector::raise(std::string_view id, std::string detail) {
  const Rule* rule = built_in_rule(id);
  if (rule == nullptr) throw std::logic_error("no rule " + std::string(id));
  // With such a rule off the call is still not understood, so it is left to Jev and not approved.
  raise(*rule, std::move(detail), rules_.is_disabled(id) ? Class::unknown : Class::forbidden);
}

void Inspector::raise(const Rule& rule, std::string detail, Class at_most) {
  const Class level = std::min({rule.level, at_most, guessing ? Class::risky : Class::forbidden});
  auto& loosened = assessment_.loosened_by;
  if (level == Class::routine && std::ranges::count(loosened, &rule) == 0)
    loosened.push_back(&rule);
  if (level == Class::routine || (level == Class::unknown && waiver == Waiver::all)) return;
  if (guessing && (level == Class::unknown || rule.id.starts_with("unreadable."))) return;
  ++doubts_;
  auto& findings = assessment_.findings;
  const bool full = findings.size() >= kMostRecords && level <= assessment_.level();
  if (full || std::ranges::any_of(findings, [&](const Finding& finding) {
        return finding.rule == &rule && finding.level == level && finding.detail == detail;
      })) {
    return;
  }
  findings.push_back({level, &rule, std::move(detail)});
}

void Inspector::unfamiliar(std::string_view id, std::string detail) {
  if (waiver == Waiver::none) raise(id, std::move(detail));
}

// Past the bound only what reaches outside is kept, since the check for planted text needs it.
void Inspector::record(Effect effect) {
  auto& effects = assessment_.effects;
  if (effects.size() < kMostRecords || effect.outside) effects.push_back(std::move(effect));
}

void Inspector::record_fact(std::string fact) {
  auto& facts = assessment_.facts;
  if (facts.size() < kMostRecords && std::ranges::find(facts, fact) == facts.end()) {
    facts.push_back(std::move(fact));
  }
}

void Inspector::record_definition(const std::string& name, std::string_view text) {
  auto& definitions = assessment_.definitions;
  if (definitions.size() < kMostRecords)
    definitions.emplace_back(name, text.substr(0, kLongestDefinition));
}

bool Inspector::agent_made(const std::string& path) const {
  const Workspace::Written* own = workspace_.written(path);
  if (own != nullptr && own->holds_work) return false;
  return (own != nullptr && own->fresh) || std::ranges::find(made_, path) != made_.end();
}

// An unknown word stands for every name it could be, and for a new one.
std::optional<std::vector<Target>> Inspector::targets_of(const Value& path, bool follow_last) {
  workspace_.spend(4);
  const std::string spelled = as_path(path);
  const std::string_view whole = spelled;
  if (path.opaque() || !whole.starts_with('/')) return std::nullopt;
  const size_t hole = whole.find(kAnyPath);
  std::optional<std::string> below;
  std::string_view fixed = whole;
  if (hole != std::string_view::npos) {
    if (whole[hole - 1] != '/' || text::contains(whole.substr(hole), "..")) return std::nullopt;
    fixed = whole.substr(0, hole);
    below = text::replace_all(text::replace_all(base_name(whole), "\x02", "*"), "\x03", "*");
  }
  std::vector<std::string> names{text::replace_all(fixed, "\x03", "0")};
  if (names[0] != fixed) {
    std::ranges::move(workspace_.glob(as_pattern(fixed), "/"), std::back_inserter(names));
  }
  std::vector<Target> targets;
  for (const std::string& name : names) {
    auto real = workspace_.resolve(name, follow_last);
    if (!real) return std::nullopt;
    targets.push_back({std::move(*real), normal_path("/", name), below});
  }
  return targets;
}

Inspector::Matched Inspector::apply_path_rules(Effect::Kind kind, const Target& target,
                                               bool recursive) {
  const std::string subject =
      target.below ? join_path(target.path, "**/" + *target.below) : target.path;
  record({kind, subject, workspace_.zone_of(target.path) == Zone::outside});
  Matched matched;
  for (const PathMatch& match : match_path_rules(rules_, workspace_, kind, target, recursive)) {
    (match.rule->level == Class::routine ? matched.routine : matched.stopped) = true;
    raise(*match.rule, std::string(name_of(kind)) + ' ' + workspace_.display(subject),
          match.at_most);
  }
  const bool changes =
      kind == Effect::Kind::write || kind == Effect::Kind::remove || kind == Effect::Kind::chmod;
  if (changes && target.below && workspace_.zone_of(target.path) == Zone::project)
    apply_rules_to_found(kind, target);
  return matched;
}

// A search selects by more than names, so a file it might reach asks at most. When it could reach
// any file, only the guard's and the user's rules ask.
void Inspector::apply_rules_to_found(Effect::Kind kind, const Target& target) {
  const std::string pattern = target.below.value_or("*");
  if (is_listed("regenerable", pattern)) return;
  const auto found = workspace_.search(target.path, pattern);
  if (!found)
    return raise("loss.unresolved-target", "too many files in " + workspace_.display(target.path));
  for (const std::string& path : *found) {
    for (const PathMatch& match : match_path_rules(rules_, workspace_, kind, {path, path}, false)) {
      const bool asks = !pattern.ends_with('*') || !is_built_in(*match.rule) ||
                        match.rule->id.starts_with("guard.");
      if (match.rule->level == Class::routine) continue;
      raise(*match.rule, "may " + std::string(name_of(kind)) + ' ' + workspace_.display(path),
            asks ? Class::risky : Class::unknown);
    }
  }
}

// Where a path cannot be worked out, its end may still give it away, as in "$DIR/.ssh/id_rsa".
bool Inspector::apply_rules_by_name(Effect::Kind kind, const Value& path) {
  const std::string guess =
      "/…" + normal_path("/", text::replace_all(path.text.substr(0, 4096), "\x01", "…"));
  return apply_path_rules(kind, {guess, guess}, false).stopped;
}

void Inspector::mention(const Value& path, Effect::Kind use) {
  if (remote) return;
  const Target as_named{normal_path("/", path.text.substr(0, 4096)),
                        normal_path("/", path.text.substr(0, 4096))};
  for (const Target& target : targets_of(path, true).value_or(std::vector{as_named})) {
    if (workspace_.zone_of(target.path) == Zone::outside && workspace_.exists(target.path))
      record({Effect::Kind::list, target.path, true});
    for (const Effect::Kind kind : {use, Effect::Kind::write}) {
      const bool with_contents = use == Effect::Kind::write &&
                                 target.path != workspace_.places().project &&
                                 workspace_.is_directory(target.path);
      for (const PathMatch& match :
           match_path_rules(rules_, workspace_, kind, target, with_contents)) {
        if (kind == Effect::Kind::read || (use == kind && use != Effect::Kind::list) ||
            match.rule->id.starts_with("guard.")) {
          raise(*match.rule, "names " + workspace_.display(target.path), Class::risky);
        }
      }
    }
  }
}

void Inspector::fill(const Value& path, const Value& content) {
  for (const Target& target : targets_of(path, true).value_or(std::vector<Target>())) {
    const Workspace::Written* own = workspace_.written(target.path);
    if (own == nullptr) continue;
    Workspace::Written written = *own;
    written.content.text = content.text;
    written.content.file.clear();
    written.content.taint.add(content.taint);
    workspace_.note(target.path, std::move(written));
  }
}

void Inspector::list(const Value& path) {
  if (remote || !path.known()) return;
  const std::string named = normal_path("/", path.text);
  const bool inside = is_within(named, workspace_.named_places().project);
  record({Effect::Kind::list, named, !inside && workspace_.zone_of(named) == Zone::outside});
}

Value Inspector::read(const Value& path) {
  Value content = unknown_value({.file = true, .download = path.taint.download});
  if (remote) return content;
  const auto targets = targets_of(path, true);
  if (!targets) {
    unfamiliar("unknown.path", shown(path.text));
    if (apply_rules_by_name(Effect::Kind::read, path)) content.taint.secret = shown(path.text);
    return content;
  }
  for (const std::string& file : could_stand_for(path, "usual_secrets")) mention({file});
  for (const Target& target : *targets) {
    if (target.path == "/dev/null") return {};
    const Workspace::Written* own = workspace_.written(target.path);
    if (own != nullptr && path.known()) content = own->content;
    content.file = own == nullptr && path.known() ? target.path : "";
    content.taint.download = content.taint.download || workspace_.was_downloaded(target.path);
    const bool folder = target.below || workspace_.is_directory(target.path) ||
                        is_within(workspace_.places().home, target.path);
    if (apply_path_rules(Effect::Kind::read, target, folder).stopped) {
      content.taint.secret = workspace_.display(target.path);
    } else if (holds_secret(workspace_, target)) {
      content.taint.secret = workspace_.display(target.path);
      raise("secret.content", content.taint.secret);
    }
  }
  return content;
}

void Inspector::read_matching(const Value& folder, std::string_view pattern) {
  for (const std::string& alternative : expand_braces(pattern)) {
    std::string name(base_name(alternative));
    std::erase_if(name, [](char c) { return c == '*' || c == '{' || c == '}'; });
    if (!name.empty()) read(folder.with_text(join_path(folder.text, name)));
  }
}

void Inspector::write(const Value& path, WriteMode mode, const Value& content) {
  if (remote || is_sink(path.text)) return;
  const auto targets = targets_of(path, true);
  if (!targets) {
    apply_rules_by_name(Effect::Kind::write, path);
    if (mode == WriteMode::replace || mode == WriteMode::tree) {
      return raise("loss.unresolved-target", "write " + shown(path.text));
    }
    return unfamiliar("unknown.path", shown(path.text));
  }
  for (const std::string& file : could_stand_for(path, "project_settings")) {
    if (workspace_.zone_of(targets->front().path) != Zone::temporary)
      mention({file}, Effect::Kind::write);
  }
  for (const Target& target : *targets) {
    if (!is_sink(target.path)) write_target(target, mode, content);
  }
}

void Inspector::write_target(const Target& target, WriteMode mode, const Value& content) {
  const Entry before = workspace_.entry(target.path);
  const bool existed = before.kind != Entry::Kind::missing;
  const bool folder = before.kind == Entry::Kind::directory;
  const bool only_creates = mode == WriteMode::create || mode == WriteMode::folder;
  if (only_creates && folder) return;
  const bool replaces = existed && (mode == WriteMode::tree ||
                                    (mode == WriteMode::replace && (!folder || target.below)) ||
                                    (mode == WriteMode::output && !folder));
  const Matched matched =
      apply_path_rules(Effect::Kind::write, target, mode == WriteMode::tree || target.below);
  const Zone zone = workspace_.zone_of(target.path);
  if (zone == Zone::outside && !matched.routine) {
    raise(replaces && !agent_made(target.path) ? "loss.outside" : "unknown.write-outside",
          "write " + workspace_.display(target.path));
  } else if (replaces && !matched.routine && workspace_.may_hold_work(target.path)) {
    check_loss(*this, target, mode == WriteMode::output ? Loss::rebuild : Loss::overwrite);
  }

  const Workspace::Written* own = workspace_.written(target.path);
  Workspace::Written written =
      own != nullptr ? *own : Workspace::Written{.entry = before, .fresh = !existed};
  if (!existed) {
    const bool makes_folder = mode == WriteMode::tree || mode == WriteMode::folder;
    written.entry.kind = makes_folder ? Entry::Kind::directory : Entry::Kind::file;
    if (mode != WriteMode::tree) assessment_.creates.push_back(target.path);
  }
  // An earlier write may be the one that counts, when this one is conditional.
  const bool whole = own == nullptr && !folder && (!existed || mode == WriteMode::replace);
  written.content.taint.add(content.taint);
  written.content.text = whole ? content.text : unknown_value().text;
  written.built = mode == WriteMode::output || mode == WriteMode::folder ||
                  (folder && mode == WriteMode::modify && (own == nullptr || own->built));
  // What a replaced file held has been accounted for.
  written.fresh = written.fresh || (replaces && !folder);
  if (!only_creates || !existed) workspace_.note(target.path, std::move(written));
  if (mode == WriteMode::tree) workspace_.files_unseen = true;
  if (zone == Zone::project)
    workspace_.disturb(folder ? Disturbance::contents : Disturbance::metadata);
}

void Inspector::check_removal(const Target& target, bool recursive) {
  const bool everything = !target.below || *target.below == "*";
  if (apply_path_rules(Effect::Kind::remove, target, recursive || !everything).routine) return;
  const Zone zone = workspace_.zone_of(target.path);
  if (workspace_.may_hold_work(target.path)) {
    check_loss(*this, target, Loss::remove);
  } else if (zone == Zone::outside) {
    raise("loss.outside", "delete " + workspace_.display(target.path));
  } else {
    check_moved_work(*this, target.path);
  }
}

void Inspector::remove(const Value& path, bool recursive) {
  const auto targets = remote ? std::nullopt : targets_of(path, false);
  if (!targets) {
    if (!remote) apply_rules_by_name(Effect::Kind::remove, path);
    return raise(remote ? "loss.remote" : "loss.unresolved-target", "delete " + shown(path.text));
  }
  for (const Target& target : *targets) check_removal(target, recursive || target.below);
  if (recursive && !path.glob_folder.empty()) {
    for (const Target& folder :
         targets_of({path.glob_folder}, true).value_or(std::vector<Target>())) {
      if (is_wipe(rules_, workspace_, folder)) apply_path_rules(Effect::Kind::remove, folder, true);
    }
  }
}

void Inspector::change_mode(const Value& path, bool recursive) {
  if (remote) return;
  const auto targets = targets_of(path, true);
  if (!targets) return unfamiliar("unknown.path", shown(path.text));
  for (const Target& target : *targets) {
    // The mode of a folder decides whether what is in it can be reached.
    const bool locks = workspace_.zone_of(target.path) == Zone::project &&
                       target.path != workspace_.places().project &&
                       workspace_.is_directory(target.path);
    const bool routine =
        apply_path_rules(Effect::Kind::chmod, target, recursive || target.below || locks).routine;
    if (!routine && workspace_.zone_of(target.path) == Zone::outside) {
      raise("unknown.write-outside", "chmod " + workspace_.display(target.path));
    }
  }
}

void Inspector::link(const Value& path, const Value& target) {
  if (remote) return;
  const auto targets = targets_of(path, false);
  if (!targets) return raise("loss.unresolved-target", "link " + shown(path.text));
  for (const Target& place : *targets) {
    const bool fresh = !workspace_.exists(place.path);
    // Later commands would be judged by where the link leads, even if it was never made.
    if (!fresh) raise("unknown.path", "a link replaces " + workspace_.display(place.path));
    write_target(place, WriteMode::tree, target);
    workspace_.note(place.path, {.entry = {Entry::Kind::link, target.text}, .fresh = fresh});
  }
}

void Inspector::move(const Value& from, const Value& to) {
  if (remote) return;
  const auto sources = targets_of(from, false);
  if (!sources) return raise("loss.unresolved-target", "move " + shown(from.text));
  const Value content = read(from);
  const Entry moved = workspace_.entry(sources->front().path);
  bool holds_work = false;
  bool from_project = false;
  for (const Target& source : *sources) {
    const Zone zone = workspace_.zone_of(source.path);
    const bool routine = apply_path_rules(Effect::Kind::remove, source, true).routine;
    if (zone == Zone::outside && !routine)
      raise("loss.outside", "move " + workspace_.display(source.path));
    from_project = from_project || zone == Zone::project;
    holds_work = holds_work || !agent_made(source.path) || moved.kind == Entry::Kind::directory;
  }
  if (is_sink(to.text)) return remove(from, true);
  if (moved.kind == Entry::Kind::link) return link(to, {moved.target});
  write(to, moved.kind == Entry::Kind::directory ? WriteMode::tree : WriteMode::replace, content);
  for (const Target& place : targets_of(to, true).value_or(std::vector<Target>())) {
    if (workspace_.may_appear(sources->front().path))
      apply_path_rules(Effect::Kind::write, place, true);
    const Workspace::Written* own = workspace_.written(place.path);
    if (!holds_work || own == nullptr) continue;
    Workspace::Written written = *own;
    written.holds_work = true;
    workspace_.note(place.path, std::move(written));
    assessment_.moved_to.push_back(place.path);
    // A later call would delete it from there without a question.
    if (from_project && is_disposable(workspace_, place.path)) {
      check_loss(*this, sources->front(), Loss::move_away);
    }
  }
}

bool Inspector::apply_name_rules(std::string_view Rule::*patterns, const std::string& name) {
  bool routine = false;
  for (const Rule* rule : rules_.host_and_tool_rules()) {
    if (!matches_any(rule->*patterns, name, "\n", Case::folded)) continue;
    routine = routine || (rule->level == Class::routine && Value{name}.known());
    raise(*rule, shown(name));
  }
  return routine;
}

bool Inspector::connect(const std::string& host) {
  record({Effect::Kind::connect, host, !text::is_loopback(host)});
  return apply_name_rules(&Rule::hosts, host);
}

void Inspector::send(const std::string& host) {
  record({Effect::Kind::send, host, !text::is_loopback(host)});
}

bool Inspector::use_tool(const std::string& name) {
  return apply_name_rules(&Rule::tools, name);
}

}  // namespace policy
