#include "policy/workspace.hpp"

#include <algorithm>

#include "policy/path.hpp"
#include "policy/pattern.hpp"
#include "policy/rulebook.hpp"
#include "text/strings.hpp"

namespace policy {
namespace {

constexpr size_t kMostSteps = 200'000;
constexpr size_t kMostMatches = 10'000;
constexpr size_t kMostSearched = 20'000;
constexpr size_t kLongestPath = 4096;
constexpr int kMostLinks = 40;

std::string unescaped(std::string_view pattern) {
  std::string name;
  for (size_t i = 0; i < pattern.size(); ++i) {
    if (pattern[i] == '\\' && i + 1 < pattern.size()) ++i;
    name += pattern[i];
  }
  return name;
}

}  // namespace

Workspace::Workspace(Facts& facts, const Places& places, const std::string& cwd)
    : facts_(facts), named_(places), places_(places) {
  for (std::string* place : {&places_.home, &places_.project, &places_.temporary}) {
    if (!place->empty()) *place = resolve(*place).value_or(*place);
  }
  if (!is_within(cwd, named_.project)) worktree_ = linked_worktree_of(resolve(cwd).value_or(cwd));
}

std::string Workspace::linked_worktree_of(const std::string& path) {
  const auto top = repository_of(path);
  const std::string pointer = top ? facts_.contents(*top + "/.git").value_or("") : "";
  return top && pointer.starts_with("gitdir: " + places_.project + "/.git/worktrees/") ? *top : "";
}

bool Workspace::may_hold_work(const std::string& path) {
  const Zone zone = zone_of(path);
  return zone == Zone::project || (zone == Zone::temporary && !linked_worktree_of(path).empty());
}

void Workspace::spend(size_t steps) {
  steps_ += steps;
  if (steps_ > kMostSteps) throw TooComplex{"following it takes over 200,000 steps"};
}

Entry Workspace::entry(const std::string& path) {
  if (const Written* own = written(path)) return own->entry;
  const auto [found, added] = seen_.try_emplace(path);
  if (added) {
    spend();
    found->second = facts_.entry(path);
  }
  return found->second;
}

std::optional<std::string> Workspace::resolve(std::string_view path, bool follow_last) {
  if (path.size() > kLongestPath) return std::nullopt;
  std::string real;
  real.reserve(path.size() + 1);
  std::string pending;  // What is left to follow, once a link has changed it.
  std::string_view rest = path;
  int links = 0;
  for (std::string_view name; !(name = text::take_piece(rest, "/")).empty();) {
    if (name == ".") continue;
    // The links in /proc and /dev would be read as the hook's, not the command's.
    const bool per_process = is_within(real, "/proc") || is_within(real, "/dev/fd");
    if (per_process &&
        (text::one_of(name, ".. root cwd fd map_files") || real.starts_with("/dev/fd/"))) {
      return std::nullopt;
    }
    if (name == "..") {
      real.resize(real.empty() ? 0 : real.rfind('/'));
      continue;
    }
    const size_t folder = real.size();
    (real += '/') += name;
    if (per_process || real == "/dev/fd" || real.starts_with("/dev/std")) continue;
    if (rest.empty() && !follow_last) break;
    const Entry found = entry(real);
    if (found.kind != Entry::Kind::link) continue;
    if (++links > kMostLinks || !Value{found.target}.known()) return std::nullopt;
    real.resize(found.target.starts_with('/') ? 0 : folder);
    pending = found.target + std::string(rest);
    rest = pending;
  }
  if (real.empty()) real = "/";
  return real;
}

std::optional<Value> Workspace::contents(const std::string& path) {
  if (const Written* own = written(path)) return own->content;
  auto stored = facts_.contents(path);
  if (!stored) return std::nullopt;
  spend(1 + stored->size() / 256);
  return Value{std::move(*stored), {.file = true}};
}

std::vector<std::string> Workspace::names_in(const std::string& folder) {
  if (!is_directory(folder)) return {};
  auto listed = facts_.children(folder);
  if (!listed && written(folder) == nullptr)
    throw TooComplex{display(folder) + " cannot be listed"};
  std::vector<std::string> names = std::move(listed).value_or(std::vector<std::string>());
  for (const auto& [path, what] : written_) {
    if (what.fresh && parent_of(path) == folder) names.emplace_back(base_name(path));
  }
  spend(1 + (names.size() + written_.size()) / 8);
  return names;
}

std::vector<std::string> Workspace::glob(std::string_view pattern, const std::string& cwd) {
  if (pattern.size() > kLongestPath) return {};
  std::vector<std::string> found{pattern.starts_with('/') ? "/" : ""};
  const bool folders_only = pattern.ends_with('/');
  const auto real = [&](const std::string& path, bool follow) {
    return resolve(join_path(cwd, path), follow).value_or("");
  };
  for (std::string_view segment; !(segment = text::take_piece(pattern, "/")).empty();) {
    std::vector<std::string> next;
    for (const std::string& folder : found) {
      if (!has_wildcard(segment)) {
        std::string path = join_path(folder, unescaped(segment));
        if (exists(real(path, false))) next.push_back(std::move(path));
        continue;
      }
      for (const std::string& name : names_in(real(folder, true))) {
        const bool hidden = name[0] == '.' && segment[0] != '.' && !segment.starts_with("\\.");
        if (!hidden && matches(segment, name)) next.push_back(join_path(folder, name));
      }
      if (next.size() > kMostMatches) throw TooComplex{"a pattern matches over 10,000 files"};
    }
    found = std::move(next);
  }
  if (folders_only) {
    std::erase_if(found, [&](const std::string& path) { return !is_directory(real(path, true)); });
    for (std::string& path : found) path += '/';
  }
  return found;
}

std::optional<std::vector<std::string>> Workspace::search(const std::string& folder,
                                                          std::string_view pattern) {
  std::vector<std::string> found;
  std::vector<std::string> pending;
  if (facts_.entry(folder).kind == Entry::Kind::directory) pending.push_back(folder);
  for (size_t looked = 0; !pending.empty();) {
    const std::string next = std::move(pending.back());
    pending.pop_back();
    const auto names = facts_.children(next);
    if (!names) return std::nullopt;
    for (const std::string& name : *names) {
      if (++looked > kMostSearched) return std::nullopt;
      std::string path = join_path(next, name);
      if (matches(pattern, name, Case::folded)) found.push_back(path);
      const bool skipped = is_listed("regenerable", name) || path.ends_with("/.git/objects");
      if (!skipped && facts_.entry(path).kind == Entry::Kind::directory)
        pending.push_back(std::move(path));
    }
  }
  spend(found.size() / 4);
  return found;
}

const std::vector<std::pair<std::string, std::string>>& Workspace::linked_settings() {
  if (linked_settings_) return *linked_settings_;
  auto& found = linked_settings_.emplace();
  for (const std::string& name : {named_.config + "/config.yaml", named_.config, named_.state,
                                  named_.claude + "/settings.json"}) {
    if (auto real = resolve(name); real && real != name) found.emplace_back(name, std::move(*real));
  }
  return found;
}

// A session started in the home folder or above has no project: too much would count as inside.
Zone Workspace::zone_of(const std::string& path) const {
  const bool has_project = !is_within(places_.home, places_.project);
  if ((has_project && is_within(path, places_.project)) || is_within(path, worktree_)) {
    return Zone::project;
  }
  const bool in_home = is_within(path, places_.home);
  const auto holds = [&](std::string_view folder) {
    return is_within(path, folder) && (!in_home || !is_within(places_.home, folder));
  };
  for (const char* folder : {"/tmp", "/var/tmp", "/private/tmp", "/private/var/tmp", "/dev/shm"}) {
    if (holds(folder)) return Zone::temporary;
  }
  // A project's settings can set TMPDIR, so only a folder named like a temporary one counts.
  const bool plausible =
      text::contains_any(text::lower(base_name(places_.temporary)), "tmp temp") ||
      text::contains(places_.temporary, "/var/folders/");
  return plausible && holds(places_.temporary) ? Zone::temporary : Zone::outside;
}

std::optional<std::string> Workspace::repository_of(std::string path) {
  for (; path.starts_with('/'); path = parent_of(path)) {
    if (exists(join_path(path, ".git"))) return path;
    if (path == "/") break;
  }
  return std::nullopt;
}

std::string Workspace::display(const std::string& path) const {
  if (path != places_.project && is_within(path, places_.project) && places_.project != "/") {
    return shown(relative_to(path, places_.project));
  }
  if (!is_within(path, places_.home)) return shown(path);
  return shown(path.substr(places_.home.size()).insert(0, 1, '~'));
}

void Workspace::note(const std::string& path, Written written) {
  spend(1 + written.content.text.size() / 1024);
  if (written.entry.kind == Entry::Kind::link) linked_settings_.reset();
  written_.insert_or_assign(path, std::move(written));
}

const Workspace::Written* Workspace::written(const std::string& path) const {
  const auto found = written_.find(path);
  return found == written_.end() ? nullptr : &found->second;
}

void Workspace::disturb(Disturbance level) {
  disturbance_ = std::max(disturbance_, level);
  files_unseen = files_unseen || level >= Disturbance::contents;
}

bool Workspace::written_at_or_above(std::string path, bool (*test)(const Written&)) const {
  for (; !written_.empty() && path.size() > 1 && path[0] == '/'; path = parent_of(path)) {
    const Written* own = written(path);
    if (own != nullptr && test(*own)) return true;
  }
  return false;
}

bool Workspace::was_filled(const std::string& folder) const {
  return written_at_or_above(folder, [](const Written&) { return true; });
}

bool Workspace::was_downloaded(const std::string& path) const {
  return written_at_or_above(path, [](const Written& own) { return own.content.taint.download; });
}

}  // namespace policy
