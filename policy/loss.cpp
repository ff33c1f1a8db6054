#include "policy/loss.hpp"

#include <algorithm>
#include <array>

#include "policy/path.hpp"
#include "policy/pattern.hpp"
#include "text/strings.hpp"

namespace policy {
namespace {

constexpr size_t kNamesShown = 5;
constexpr int kSearchDepth = 2;

// Folders above the project say nothing about what is in it.
bool has_segment(const Workspace& workspace, const std::string& path, std::string_view list) {
  const std::string& project = workspace.places().project;
  const auto names =
      text::split(is_within(path, project) ? relative_to(path, project) : base_name(path), "/");
  return std::ranges::any_of(names, [&](std::string_view name) { return is_listed(list, name); });
}

// People do leave a database, a key or a checkout in an output folder, near its top.
std::optional<std::string> precious_in(Workspace& workspace, const std::string& path, int depth) {
  if (is_listed("precious", base_name(path))) return path;
  if (depth == 0 || !workspace.is_directory(path)) return std::nullopt;
  const auto names = workspace.facts().children(path);
  if (!names) return path;
  for (const std::string& name : *names) {
    if (is_listed("regenerable", name)) continue;
    if (auto found = precious_in(workspace, join_path(path, name), depth - 1)) return found;
  }
  return std::nullopt;
}

// May narrow `change` to the part of it that matters.
bool is_work(Inspector& inspector, Change& change) {
  Workspace& workspace = inspector.workspace();
  if (change.kind != Change::Kind::untracked && change.kind != Change::Kind::ignored) return true;
  if (inspector.agent_made(change.path) || has_segment(workspace, change.path, "regenerable"))
    return false;
  if (change.kind == Change::Kind::untracked ||
      !has_segment(workspace, change.path, "build_output"))
    return true;
  const auto precious = precious_in(workspace, change.path, kSearchDepth);
  if (precious) change.path = *precious;
  return precious && !inspector.agent_made(*precious);
}

bool is_selected(const Target& target, const Change& change, Workspace& workspace) {
  if (!target.below) return true;
  const auto names = text::split(relative_to(change.path, target.path), "/");
  const auto selects = [&](std::string_view name) {
    return matches(*target.below, name, Case::folded);
  };
  if (selects(base_name(target.path)) || std::ranges::any_of(names, selects)) return true;
  // Git does not list what is in an ignored folder.
  if (!workspace.is_directory(change.path) || is_listed("regenerable", *target.below) ||
      is_listed("regenerable", base_name(change.path)))
    return false;
  const auto found = workspace.search(change.path, *target.below);
  return !found || !found->empty() || is_listed("precious", *target.below);
}

// A search by name also enters .git, where only an ordinary extension is sure to find nothing.
bool could_match_git_files(std::string_view pattern) {
  const std::string_view extension = pattern.substr(std::min(pattern.rfind('.'), pattern.size()));
  return !is_listed("regenerable", pattern) && (extension.empty() || has_wildcard(extension) ||
                                                text::one_of(extension, ".git .pack .idx .rev"));
}

bool is_changed_by_line(Inspector& inspector, const Target& target) {
  Workspace& workspace = inspector.workspace();
  const Workspace::Written* own = workspace.written(target.path);
  if (own != nullptr && own->fresh) return false;
  if (is_disposable(workspace, target.below ? join_path(target.path, *target.below) : target.path))
    return false;
  return workspace.disturbance() >= Disturbance::contents ||
         std::ranges::any_of(workspace.all_written(), [&](const auto& written) {
           return !written.second.fresh && is_within(written.first, target.path);
         });
}

}  // namespace

bool is_disposable(const Workspace& workspace, const std::string& path) {
  return workspace.zone_of(path) == Zone::temporary ||
         has_segment(workspace, path, "regenerable") ||
         has_segment(workspace, path, "build_output");
}

bool check_moved_work(Inspector& inspector, const std::string& path) {
  Workspace& workspace = inspector.workspace();
  workspace.spend(workspace.all_written().size() / 16);
  for (const auto& [place, written] : workspace.all_written()) {
    if (!written.holds_work || !(is_within(place, path) || is_within(path, place))) continue;
    inspector.raise("loss.stale-facts", "the same line moves files to " + workspace.display(place));
    return true;
  }
  return false;
}

void report_changes(Inspector& inspector, std::string_view verb, std::vector<Change> changes) {
  constexpr auto kNouns = std::to_array<std::string_view>(
      {"edited file", "staged file", "untracked file", "ignored file", "nested checkout"});
  std::array<std::vector<std::string>, kNouns.size()> names;
  std::array<size_t, kNouns.size()> counts{};
  for (Change& change : changes) {
    const auto kind = static_cast<size_t>(change.kind);
    if (!is_work(inspector, change) || ++counts.at(kind) > kNamesShown) continue;
    names.at(kind).push_back(inspector.workspace().display(change.path));
  }
  std::vector<std::string> groups;
  for (size_t kind = 0; kind < kNouns.size(); ++kind) {
    if (counts.at(kind) == 0) continue;
    groups.push_back(text::count_of(counts.at(kind), kNouns.at(kind)) + ": " +
                     text::join(names.at(kind), ", ") +
                     (counts.at(kind) > kNamesShown ? ", …" : ""));
  }
  const std::string start = std::string("would ").append(verb).append(" ");
  if (groups.empty())
    return inspector.record_fact(start + "only what is committed or can be made again");
  inspector.raise("loss.uncommitted", start + text::join(groups, "; and "));
}

void check_loss(Inspector& inspector, const Target& target, Loss loss) {
  Workspace& workspace = inspector.workspace();
  const std::string name = workspace.display(target.path);
  const std::string_view verb = loss == Loss::remove      ? "delete"
                                : loss == Loss::move_away ? "move away"
                                                          : "overwrite";
  if (check_moved_work(inspector, target.path)) return;
  if (target.below && loss == Loss::remove &&
      !is_disposable(workspace, join_path(target.path, *target.below))) {
    inspector.raise("unknown.path", "whatever a search finds in " + name);
  }
  const bool folder = workspace.is_directory(target.path);
  if (!folder && inspector.agent_made(target.path))
    return inspector.record_fact("the agent made " + name);
  if (loss != Loss::rebuild && is_changed_by_line(inspector, target)) {
    return inspector.raise("loss.stale-facts", "an earlier command in the line may change " + name);
  }
  if (workspace.facts().entry(target.path).kind == Entry::Kind::missing) {
    return inspector.record_fact(name + " does not exist");
  }
  const bool spares_git = loss == Loss::overwrite && target.path == workspace.places().project;
  const bool has_git = folder && !spares_git && workspace.exists(join_path(target.path, ".git"));
  if (has_git && (!target.below || could_match_git_files(*target.below))) {
    return report_changes(inspector, verb, {{Change::Kind::checkout, target.path}});
  }
  const auto repository = workspace.repository_of(folder ? target.path : parent_of(target.path));
  if (!repository) {
    if (target.below && is_listed("regenerable", *target.below)) return;
    const bool output = is_disposable(workspace, target.path);
    return report_changes(
        inspector, verb, {{output ? Change::Kind::ignored : Change::Kind::untracked, target.path}});
  }
  if (is_within(target.path, join_path(*repository, ".git")))
    return inspector.raise("unknown.path", name);
  const auto changes = workspace.facts().changes(*repository);
  if (!changes) return inspector.raise("loss.missing-facts", "git did not say what is in " + name);
  workspace.spend(changes->size() / 64);

  // Letter case is ignored, as some file systems ignore it.
  const std::string folded = text::lower(target.path);
  std::vector<Change> lost;
  for (const Change& change : *changes) {
    const bool rebuilt =
        loss == Loss::rebuild && !is_listed("precious", base_name(change.path)) &&
        !is_listed("never_built", base_name(change.path)) &&
        (change.kind == Change::Kind::ignored ||
         (change.kind == Change::Kind::untracked && !text::contains(base_name(change.path), ".")));
    if (rebuilt) continue;
    const std::string path = text::lower(change.path);
    if (is_within(path, folded)) {
      if (is_selected(target, change, workspace)) lost.push_back(change);
    } else if (is_within(folded, path) &&
               !(target.below && is_listed("regenerable", *target.below))) {
      lost.push_back({change.kind, target.path});
    }
  }
  report_changes(inspector, verb, std::move(lost));
}

}  // namespace policy
