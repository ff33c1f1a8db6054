#include "undo/calls/open_calls.hpp"

#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>

#include "os/file.hpp"
#include "text/strings.hpp"
#include "undo/calls/changes.hpp"
#include "undo/calls/losses.hpp"
#include "undo/calls/overlap.hpp"
#include "undo/capture/repository.hpp"
#include "undo/capture/request.hpp"
#include "undo/databases/watch.hpp"
#include "undo/store/objects.hpp"

namespace undo {
namespace {

// Agents end a command after ten minutes. An edit made later than that is more likely the user's.
constexpr Time kLongestCall = 600 * kSecond;

// Every after-hook lists the open calls, so only so many wait for one that comes late.
constexpr int kMostSettled = 32;

std::string short_digest(const std::string& text) {
  return hex_of(id_of(text)).substr(0, 16);
}

}  // namespace

Ticket Ticket::of(const Call& call) {
  return {0, short_digest(call.session + '\n' + call.agent),
          short_digest(call.session + '\n' + call.id)};
}

std::string Ticket::name() const {
  return "open/" + std::to_string(number) + '.' + owner + '.' + call + '.' +
         static_cast<char>(stage);
}

std::vector<Ticket> tickets_in(const std::string& state_directory) {
  std::vector<Ticket> tickets;
  const auto names = os::list_directory(store_folder(state_directory) + "/open", SIZE_MAX);
  for (const std::string& name : names.value_or(std::vector<std::string>())) {
    const auto parts = text::split(name, ".");
    if (parts.size() != 4) continue;
    tickets.push_back({std::atoll(name.c_str()), std::string(parts[1]), std::string(parts[2]),
                       static_cast<Ticket::Stage>(parts[3][0])});
  }
  std::ranges::sort(tickets, {}, &Ticket::number);
  return tickets;
}

const Snapshot& OpenCalls::project_now(const std::string& project, Time sound_before, bool afresh) {
  const auto [found, is_new] = projects_.try_emplace(project);
  Snapshot& snapshot = found->second;
  if (!is_new) return snapshot;
  Request request = project_request(project, Effort::save, deadline_);
  request.sound_before = sound_before;
  request.earlier = earlier_;
  request.afresh = afresh;
  const std::string name = project_name(project);
  snapshot = capture(store_, request, files_.read_snapshot(name).value_or(Snapshot()));
  // One that was cut short would forget the hashes of all that it did not reach.
  if (snapshot.whole) files_.write_snapshot(name, snapshot);
  return snapshot;
}

Record OpenCalls::changes_of(const OpenCall& call, Ticket::Stage stage, bool finished) {
  Request request = named_request(call.scope, Effort::save, deadline_);
  request.earlier = call.named.repositories;
  Snapshot named = capture(store_, request, call.named);
  earlier_ = call.project.repositories;
  Snapshot project = call.scope.opaque ? project_now(call.record.project) : Snapshot();
  // A snapshot taken for another call has not looked for a repository that this one has lost.
  for (const Repository& repository : call.project.repositories) {
    if (repository_at(project.repositories, repository.tree) != nullptr) continue;
    projects_.erase(call.record.project);
    project = project_now(call.record.project);
  }
  mark_damage(call.named, named, call.record.started);
  mark_damage(call.project, project, call.record.started);

  Overlap overlap(store_, call);
  Record record = record_of(overlap.rebased(named), project, named);
  record.finished = finished;
  const os::Deadline patience = os::Clock::now() + store_.settings().database_budget;
  add_server_changes(store_, call.databases, record, patience);
  overlap.leave_to_others(record);
  add_sqlite_changes(store_, record, patience);
  // A build or a test that only made its output is not the call that anyone means to undo. And
  // beside a call that runs on, any other may have made it.
  const auto is_output = [&](const Change& change) { return is_made_output(store_, change); };
  if (!finished) std::erase_if(record.changes, is_output);
  if (std::ranges::all_of(record.changes, is_output)) record.changes.clear();
  if (record.empty()) return record;
  std::vector<Repository> repositories = named.repositories;
  std::ranges::copy(project.repositories, std::back_inserter(repositories));
  mark_losses(store_, record, repositories,
              std::max(deadline_, os::Clock::now() + store_.settings().budget / 3));

  const Time sure_until = stage == Ticket::Stage::asked ? 0 : record.started + kLongestCall;
  for (Change& change : record.changes) {
    if (finished && change.after.kind == Kind::unknown) change.after.changed = time_now();
    change.doubtful =
        !finished && !change.lost && !change.removes() && change.after.changed > sure_until;
  }
  if (stage == Ticket::Stage::lingering) doubt_new_edits(record);
  // Meanwhile the user may have committed, or used the application. Only a loss is worth listing.
  if (!finished && (stage != Ticket::Stage::running || call.background)) {
    std::erase_if(record.databases, [](const DatabaseChange& change) {
      return change.file.empty() && losses_in(change).empty();
    });
    std::erase_if(record.repositories, [&](const RepositoryChange& change) {
      return change.after.readable && refs_only_in(change.before, change.after).empty() &&
             stashes_only_in(change.before, change.after).empty() &&
             std::ranges::none_of(record.changes, &Change::lost);
    });
  }
  return record;
}

// Only what the stored record is sure of was surely done by the call.
void OpenCalls::doubt_new_edits(Record& record) {
  const std::vector<Change> known = files_.read_record(record.number).value_or(Record()).changes;
  for (Change& change : record.changes) {
    const auto earlier = std::ranges::lower_bound(known, change.path, precedes, &Change::path);
    const bool is_sure = earlier != known.end() && earlier->path == change.path &&
                         !earlier->doubtful && is_same(earlier->after, change.after);
    change.doubtful = !is_sure && !change.lost && !change.removes();
  }
}

// Git reads its refs without noticing that an object behind them is gone or rewritten. Looking
// takes as long as the saved history is large, so it is left out when git itself was evidently at
// work.
void OpenCalls::mark_damage(const Snapshot& before, Snapshot& after, Time since) {
  for (Repository& repository : after.repositories) {
    const Repository* old = repository_at(before.repositories, repository.tree);
    if (old == nullptr || old->history.held != Held::stored || !repository.readable) continue;
    const bool is_gits_work = repository.indexed && tips_of(repository) != tips_of(*old);
    if (!is_gits_work && has_touched_objects(repository, since))
      repository.readable = has_sound_objects(git_for(store_, repository, deadline_), *old);
  }
}

bool OpenCalls::advance(const Ticket& ticket, const Record& record,
                        std::optional<Ticket::Stage> next) {
  const os::Descriptor lock = store_.lock_calls(os::Clock::now() + std::chrono::seconds(1));
  auto tickets = tickets_in(store_.state_directory());
  const auto current = std::ranges::find(tickets, ticket.number, &Ticket::number);
  if (current == tickets.end()) return true;  // Its after-hook has closed it meanwhile.
  if (record.empty()) {
    ::unlink(store_.path_of(record_name(record.number)).c_str());
  } else if (!files_.write_record(record)) {
    return false;
  }
  const std::string path = store_.path_of(current->name());
  int settled = 0;
  for (auto other = tickets.rbegin(); other != tickets.rend(); ++other) {
    if (other->stage == Ticket::Stage::settled && other->number != ticket.number &&
        ++settled > kMostSettled)
      ::unlink(store_.path_of(other->name()).c_str());
  }
  if (!next) return ::unlink(path.c_str()) == 0;
  current->stage = *next;
  return ::rename(path.c_str(), store_.path_of(current->name()).c_str()) == 0;
}

}  // namespace undo
