#include "undo/restore/journal.hpp"

#include <algorithm>
#include <cstdlib>
#include <map>

#include "os/file.hpp"
#include "os/path.hpp"
#include "undo/calls/changes.hpp"
#include "undo/calls/open_calls.hpp"

namespace undo {

std::vector<Record> journal(Store& store, const std::function<bool(const Record&)>& wanted,
                            bool settle) {
  OpenCalls calls(store, os::Clock::now() + 20 * store.settings().budget);
  std::map<int64_t, Record, std::greater<>> records;
  for (const std::string& name : store.list("calls")) {
    const int64_t number = std::atoll(name.c_str());
    auto record = calls.files().read_record(number);
    if (record && wanted(*record)) records.emplace(number, *std::move(record));
  }
  for (const Ticket& ticket : tickets_in(store.state_directory())) {
    if (ticket.stage == Ticket::Stage::settled) continue;
    const auto open = calls.files().read_open_call(ticket.name());
    if (!open || !wanted(open->record)) continue;
    Record record = calls.changes_of(*open, ticket.stage, false);
    // A call that has changed nothing may be the one that runs this command.
    if (settle && !record.empty())
      calls.advance(ticket, record, ticket.goes_on() ? ticket.stage : Ticket::Stage::settled);
    if (!record.empty()) records[ticket.number] = std::move(record);
  }
  std::vector<Record> newest_first;
  newest_first.reserve(records.size());
  for (auto& [number, record] : records) newest_first.push_back(std::move(record));
  return newest_first;
}

std::vector<Record> journal_here(Store& store, bool settle) {
  const std::string& here = store.project();
  const std::string home = os::real_path(store.settings().home);
  const bool is_work_tree =
      state_of(os::join_path(here, ".git")).exists() && !os::is_within(home, here);
  const auto is_near = [&](const Record& record) {
    return os::is_within(here, record.project) ||
           (os::is_within(record.project, here) &&
            (is_work_tree || !state_of(record.project).exists()));
  };
  std::vector<Record> records = journal(store, is_near, settle);
  // A session in the home folder holds every project, and counts only where it changed this one.
  std::erase_if(records, [&](const Record& record) {
    const auto is_here = [&](const Change& change) { return os::is_within(change.path, here); };
    return record.project != here && os::is_within(home, record.project) &&
           std::ranges::none_of(record.changes, is_here);
  });
  return records;
}

bool is_surely_a_change(const Record& record) {
  if (only_adds_branches(record)) return false;
  return !record.repositories.empty() || !record.databases.empty() ||
         !std::ranges::all_of(record.changes, &Change::doubtful);
}

}  // namespace undo
