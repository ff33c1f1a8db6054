#include "undo/capture/request.hpp"

#include <fnmatch.h>

#include <algorithm>

#include "os/file.hpp"
#include "os/path.hpp"
#include "project/disk.hpp"
#include "project/repository.hpp"
#include "undo/capture/repository.hpp"
#include "undo/store/sqlite_file.hpp"

namespace undo {
namespace {

bool is_kernel_file(std::string_view path) {
  return os::is_within(path, "/proc") || os::is_within(path, "/sys") ||
         (os::is_within(path, "/dev") && !os::is_within(path, "/dev/shm"));
}

void add_target(Scope& scope, Target target) {
  if (is_kernel_file(target.path)) return;
  const size_t git = (target.path + '/').find("/.git/");
  if (git != std::string::npos &&
      state_of(target.path.substr(0, git) + "/.git").kind == Kind::folder) {
    scope.repositories.push_back(target.path.substr(0, git));
    return;
  }
  while (!state_of(os::parent_of(target.path)).exists()) target.path = os::parent_of(target.path);
  // A file may become a folder, and whatever is then in it is new.
  target.tree = (target.tree && target.path != "/") || state_of(target.path).kind != Kind::folder;
  // A database is saved together with its log, whichever of them the call names.
  const std::string database(database_beside(target.path).empty() ? target.path
                                                                  : database_beside(target.path));
  if (is_database(database, state_of(database))) {
    for (const char* ending : {"", "-wal", "-journal"})
      scope.targets.push_back({database + ending, true, target.foreseen});
  }
  scope.targets.push_back(std::move(target));
}

// Nothing if the folder cannot be listed.
std::optional<std::vector<Target>> matches_of(const Pattern& pattern, size_t most_names) {
  const auto names = os::list_directory(pattern.folder, most_names);
  if (!names) return std::nullopt;
  std::vector<Target> matches;
  for (const std::string& name : *names) {
    if (::fnmatch(pattern.names.c_str(), name.c_str(), FNM_PERIOD) == 0)
      matches.push_back({os::join_path(pattern.folder, name)});
  }
  return matches;
}

}  // namespace

bool is_too_wide(const Settings& settings) {
  return os::is_within(os::real_path(settings.home), os::real_path(settings.project));
}

Scope resolved(const Scope& scope) {
  Scope result{.opaque = scope.opaque, .databases = scope.databases};
  for (const std::string& path : scope.doomed) result.doomed.push_back(os::real_place(path));
  for (const Target& target : scope.targets) {
    if (!target.path.starts_with('/') || is_kernel_file(target.path)) continue;
    std::string path = os::real_place(target.path);
    add_target(result, {path, target.tree, target.foreseen});
    // Writing to a link changes what it leads to, even if that does not exist yet.
    constexpr int kMostLinks = 40;
    for (int links = 0; links < kMostLinks && state_of(path).kind == Kind::link; ++links) {
      path = os::real_place(
          os::join_path(os::parent_of(path), content_of(path, state_of(path)).value_or("")));
      add_target(result, {path, false, target.foreseen});
    }
  }
  for (Pattern pattern : scope.patterns) {
    constexpr size_t kMostNames = 10'000;
    constexpr size_t kMostMatches = 100;
    pattern.folder = os::real_path(pattern.folder);
    const auto matches =
        is_kernel_file(pattern.folder) ? std::nullopt : matches_of(pattern, kMostNames);
    if (matches && matches->size() <= kMostMatches) result.patterns.push_back(std::move(pattern));
  }
  for (const std::string& folder : scope.repositories)
    result.repositories.push_back(
        project::work_tree_of(project::real_disk(), os::real_path(folder)));
  std::erase(result.repositories, "");
  std::ranges::sort(result.targets, precedes, &Target::path);
  return result;
}

Request project_request(const std::string& project, Effort effort, os::Deadline deadline) {
  return {.roots = {{project, true}}, .effort = effort, .deadline = deadline};
}

Request named_request(const Scope& resolved_scope, Effort effort, os::Deadline deadline) {
  Request request{.trees = resolved_scope.repositories,
                  .named = true,
                  .effort = effort,
                  .deadline = deadline,
                  .doomed = resolved_scope.doomed};
  std::vector<Target>& roots = request.roots;
  std::vector<Target> targets = resolved_scope.targets;
  for (const Pattern& pattern : resolved_scope.patterns)
    std::ranges::move(matches_of(pattern, SIZE_MAX).value_or(std::vector<Target>()),
                      std::back_inserter(targets));
  std::ranges::sort(targets, precedes, &Target::path);
  for (const Target& target : targets) {
    if (!roots.empty() && roots.back().path == target.path) {
      roots.back().tree = roots.back().tree || target.tree;
    } else if (roots.empty() || !roots.back().tree ||
               !os::is_within(target.path, roots.back().path)) {
      roots.push_back(target);
    }
  }
  return request;
}

}  // namespace undo
