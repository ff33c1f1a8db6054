#include "undo/capture/coverage.hpp"

#include <sys/statvfs.h>
#include <unistd.h>

#include <algorithm>
#include <map>

#include "os/file.hpp"
#include "os/path.hpp"
#include "project/services/service.hpp"
#include "text/strings.hpp"
#include "undo/capture/request.hpp"
#include "undo/capture/walk.hpp"
#include "undo/databases/watch.hpp"
#include "undo/store/format.hpp"

namespace undo {
namespace {

using project::Gap;
using project::Lack;

constexpr size_t kNamesShown = 3;

// What a checkpoint could write now, leaving a little for its own records.
int64_t free_bytes(const Settings& settings) {
  constexpr int64_t kRecordBytes = 64 << 10;
  std::string folder = store_folder(settings.state_directory);
  while (!state_of(folder).exists() && folder != "/") folder = os::parent_of(folder);
  struct statvfs volume {};
  if (::access(folder.c_str(), W_OK | X_OK) != 0 || ::statvfs(folder.c_str(), &volume) != 0)
    return -1;
  const auto free = static_cast<int64_t>(volume.f_bavail * volume.f_frsize);
  return free - kRecordBytes;
}

Lack lack_of(Held held) {
  switch (held) {
    case Held::too_large:
      return Lack::too_large;
    case Held::too_many:
      return Lack::too_many;
    case Held::no_room:
      return Lack::no_room;
    case Held::disk_full:
      return Lack::disk_full;
    case Held::late:
      return Lack::late;
    default:
      return Lack::unreadable;
  }
}

std::string megabytes(int64_t bytes) {
  return text::fixed(static_cast<double>(bytes) / kMegabyte, bytes % kMegabyte == 0 ? 0 : 2) +
         " MB";
}

}  // namespace

bool is_gap(const State& state) {
  return state.held > Held::rebuildable && state.role != Role::output;
}

std::vector<Gap> gaps_in(const Snapshot& snapshot, const std::string& project,
                         const Limits& limits) {
  std::vector<Gap> gaps;
  const auto add = [&](Held held, std::string_view path, std::string what) {
    gaps.push_back({lack_of(held), std::string(path), what.append(os::seen_from(project, path)),
                    cause_of(held, limits)});
  };
  for (const auto& [path, state] : *snapshot.entries) {
    if (is_gap(state)) add(state.held, path, "");
  }
  for (const Repository& repository : snapshot.repositories) {
    if (repository.history.held > Held::rebuildable)
      add(repository.history.held, repository.folder, "the commits and stashes in ");
  }
  return gaps;
}

Gap whole_gap(Lack cause, std::string why) {
  if (cause == Lack::too_wide) {
    return {cause, "", "scripts, tests and other programs here",
            "the project is the whole home folder or more, so only the files that a call names are "
            "saved"};
  }
  if (why.empty()) why = cause == Lack::off ? "undo is off" : cause_of(Held::disk_full, {});
  return {cause, "/", "this call or the next ones", std::move(why)};
}

project::Protection preview(const Settings& settings, const Scope& scope) {
  if (!settings.limits.enabled) return {.gaps = {whole_gap(Lack::off)}};
  if (scope.empty()) return {};
  const int64_t free = free_bytes(settings);
  if (free < 0) return {.gaps = {whole_gap(Lack::disk_full)}};
  const os::Deadline deadline = os::Clock::now() + settings.budget;
  Store store(settings, deadline, Store::Access::looking);
  const Snapshot known =
      Files(store).read_snapshot(project_name(store.project())).value_or(Snapshot());
  project::Protection protection;
  const auto look = [&](Request request) {
    request.free_bytes = free;
    const Snapshot snapshot = capture(store, request, known);
    std::ranges::copy(snapshot.linked, std::back_inserter(protection.linked));
    for (Gap& gap : gaps_in(snapshot, store.project(), settings.limits))
      protection.add(std::move(gap));
  };
  look(named_request(resolved(scope), Effort::look, deadline));
  if (scope.opaque && is_too_wide(settings)) {
    protection.add(whole_gap(Lack::too_wide));
  } else if (scope.opaque) {
    look(project_request(store.project(), Effort::look, deadline));
  }
  for (const project::Service& service : scope.databases) {
    if (auto gap = preview_database(store, service, os::Clock::now() + settings.budget))
      protection.add(*std::move(gap));
  }
  return protection;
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

std::vector<std::pair<Lack, std::string>> describe(std::span<const Gap> gaps) {
  std::map<std::pair<Lack, std::string>, std::vector<std::string>> names;
  for (const Gap& gap : gaps) names[{gap.cause, gap.why}].push_back(gap.name);
  std::vector<std::pair<Lack, std::string>> sentences;
  sentences.reserve(names.size());
  for (const auto& [cause, list] : names) {
    sentences.emplace_back(cause.first, "Undo does not cover " + some_of(list) +
                                            (cause.first == Lack::late ? " yet: " : ": ") +
                                            cause.second + '.');
  }
  return sentences;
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
