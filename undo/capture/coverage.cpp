#include "undo/capture/coverage.hpp"

#include <sys/statvfs.h>
#include <unistd.h>

#include <algorithm>
#include <map>

#include "text/strings.hpp"
#include "undo/capture/request.hpp"
#include "undo/capture/walk.hpp"
#include "undo/store/format.hpp"

namespace undo {
namespace {

constexpr int kMostEntriesLookedAt = 20'000;
constexpr size_t kNamesShown = 3;

// What a checkpoint could write now, leaving a little for its own records.
int64_t free_bytes(const Settings& settings) {
  constexpr int64_t kRecordBytes = 64 << 10;
  std::string folder = store_folder(settings.state_directory);
  while (!state_of(folder).exists() && folder != "/") folder = folder_of(folder);
  struct statvfs volume {};
  if (::access(folder.c_str(), W_OK | X_OK) != 0 || ::statvfs(folder.c_str(), &volume) != 0)
    return -1;
  const auto free = static_cast<int64_t>(volume.f_bavail * volume.f_frsize);
  return std::min(free - kRecordBytes, settings.limits.room());
}

// Takes what is at `path` out of `left`.
bool fits(const Settings& settings, const std::string& path, Allowance& left, bool is_target) {
  const State state = state_of(path);
  const Allowance before = left;
  --left.entries;
  left.bytes -= state.kind == Kind::file ? disk_size(state.size) : 0;
  if (state.kind == Kind::unknown || left.is_spent()) return false;
  if (state.kind == Kind::file &&
      (state.size > settings.limits.max_file_bytes || ::access(path.c_str(), R_OK) != 0))
    return false;
  if (state.kind == Kind::folder) {
    const auto names = os::list_directory(path, left.entries);
    const auto is_covered = [&](const std::string& name) {
      return name == ".git" || settings.classify(name) == Name::regenerable ||
             fits(settings, path_in(path, name), left, false);
    };
    if (!names || !std::ranges::all_of(*names, is_covered)) return false;
  }
  if (before.entries - left.entries <= kNamedOutputAllowance.entries &&
      before.bytes - left.bytes <= kNamedOutputAllowance.bytes)
    return true;
  // So much is left out if it is output.
  const Name name = settings.classify(last_name(path));
  return state.kind == Kind::folder ? name != Name::regenerable && !settings.is_tool_output(path)
                                    : is_target || name != Name::output;
}

std::string megabytes(int64_t bytes) {
  return text::fixed(static_cast<double>(bytes) / kMegabyte, bytes % kMegabyte == 0 ? 0 : 2) +
         " MB";
}

}  // namespace

bool covers(const Settings& settings, const std::string& path) {
  if (!settings.limits.enabled) return false;
  Allowance left{kMostEntriesLookedAt, free_bytes(settings)};
  const std::string real = real_path(path);  // A write goes through a link.
  return fits(settings, state_of(real).kind == Kind::file ? real : path, left, true);
}

bool is_gap(const State& state) {
  return state.held > Held::rebuildable &&
         (state.role == Role::work || state.role == Role::perhaps_output);
}

std::vector<Gap> gaps_in(const Snapshot& snapshot, const std::string& project) {
  std::map<Held, std::vector<std::string>> names;
  for (const auto& [path, state] : *snapshot.entries) {
    if (is_gap(state)) names[state.held].emplace_back(seen_from(project, path));
  }
  for (const Repository& repository : snapshot.repositories) {
    if (repository.history.held > Held::rebuildable) {
      names[repository.history.held].push_back("the commits and stashes in " +
                                               std::string(seen_from(project, repository.folder)));
    }
  }
  std::vector<Gap> gaps;
  gaps.reserve(names.size());
  for (auto& [cause, list] : names) gaps.push_back({cause, std::move(list)});
  return gaps;
}

std::vector<Gap> gaps_of_project(const Settings& settings) {
  if (free_bytes(settings) < 0) return {{Held::disk_full, {"anything new"}}};
  if (is_too_wide(settings)) return {Gap()};
  const os::Deadline deadline = os::Clock::now() + settings.budget;
  Store store(settings, deadline, Store::Access::looking);
  const Snapshot known =
      Files(store).read_snapshot(project_name(store.project())).value_or(Snapshot());
  return gaps_in(capture(store, project_request(store.project(), Effort::look, deadline), known),
                 store.project());
}

std::string cause_of(Held cause, const Limits& limits) {
  switch (cause) {
    case Held::rebuildable:
      return "taken for output that can be made again";
    case Held::too_large:
      return "larger than " + megabytes(limits.max_file_bytes) + " (max_file_mb)";
    case Held::too_many:
      return "too many files to list before each call";
    case Held::unreadable:
      return "could not be read";
    case Held::no_room:
      return "no room in a store of " + megabytes(limits.max_bytes) + " (max_mb)";
    case Held::disk_full:
      return "the store's disk is full, or cannot be written";
    case Held::late:
      return "time ran out";
    default:
      return "not part of the checkpoint";
  }
}

std::string describe(const Gap& gap, const Limits& limits) {
  if (gap.cause == Held::unwanted) {
    return "Undo does not cover scripts, tests and other programs here, because the project is the "
           "whole home folder or more. It saves only the files that a call names.";
  }
  return "Undo does not cover " + some_of(gap.names) + (gap.cause == Held::late ? " yet: " : ": ") +
         cause_of(gap.cause, limits) + '.';
}

std::string some_of(const std::vector<std::string>& names) {
  std::vector<std::string> shown;
  for (const std::string& name : names) {
    if (shown.size() < kNamesShown) shown.push_back(text::clip_front(name, 200));
  }
  const size_t more = names.size() - shown.size();
  return text::join(shown, ", ") + (more == 0 ? "" : " and " + std::to_string(more) + " more");
}

}  // namespace undo
