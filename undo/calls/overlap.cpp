#include "undo/calls/overlap.hpp"

#include <algorithm>

#include "undo/calls/changes.hpp"
#include "undo/calls/open_calls.hpp"
#include "undo/databases/watch.hpp"
#include "undo/store/format.hpp"

namespace undo {

Overlap::Overlap(Store& store, const OpenCall& call) : store_(store), call_(call) {
  std::set<int64_t> numbers(call.beside.begin(), call.beside.end());
  for (int64_t number = store.ledger().last_number; number > call.record.number; --number)
    numbers.insert(number);
  for (const int64_t number : numbers) {
    auto other = Files(store).read_record(number);
    if (other && other->finished) ended_.push_back(*std::move(other));
  }
}

Snapshot Overlap::rebased(const Snapshot& before, const Snapshot* named_after) {
  Snapshot snapshot = before;
  std::map<std::string_view, State, WalkOrder> states;
  for (const Record& other : ended_) {
    for (const Change& theirs : other.changes) {
      const auto known = states.find(theirs.path);
      const auto state = known != states.end() ? known->second : state_in(before, theirs.path);
      if (!state || !is_same(*state, theirs.before) || theirs.after.kind == Kind::unknown ||
          (theirs.after.has_content() && !theirs.after.saved()))
        continue;
      // A call that names a file is taken to have made its last change.
      const auto last = named_after != nullptr && !other.by_undo
                            ? state_in(*named_after, theirs.path)
                            : std::nullopt;
      if (last && (!theirs.named || is_same(*last, theirs.after))) continue;
      states[theirs.path] = theirs.after;
      writers_[theirs.path] = other.session;
      applied_.insert(&theirs);
    }
    for (const RepositoryChange& theirs : other.repositories) {
      for (Repository& repository : snapshot.repositories) {
        if (named_after == nullptr && repository.tree == theirs.before.tree &&
            !differs(repository, theirs.before) && !is_wrecked(theirs))
          repository = theirs.after;
      }
    }
  }
  if (states.empty()) return snapshot;
  Entries changed;
  for (const auto& [path, state] : states) changed.push_back({path, state});
  const auto entries = std::make_shared<Entries>();
  for_each_pair(*before.entries, changed, [&](const Entry* old, const Entry* entry) {
    entries->push_back(entry != nullptr ? *entry : *old);
  });
  snapshot.entries = entries;
  return snapshot;
}

OpenCall Overlap::rebased(const Snapshot& named_after) {
  OpenCall call = call_;
  call.named = rebased(call_.named, &named_after);
  call.project = rebased(call_.project, nullptr);
  return call;
}

void Overlap::leave_to_others(Record& record) const {
  for (auto other = ended_.rbegin(); other != ended_.rend(); ++other) {
    for (Change& change : record.changes) {
      const auto theirs =
          std::ranges::lower_bound(other->changes, change.path, precedes, &Change::path);
      if (theirs != other->changes.end() && theirs->path == change.path &&
          !applied_.contains(&*theirs) && (!change.named || other->by_undo) &&
          is_same(theirs->after, change.after))
        change.after = theirs->before;
    }
    for (DatabaseChange& change : record.databases) {
      for (const DatabaseChange& theirs : other->databases) leave_to(theirs, change);
    }
  }
  std::erase_if(record.changes,
                [](const Change& change) { return is_same(change.before, change.after); });
  std::erase_if(record.databases, is_no_change);
  for (const Ticket& ticket : tickets_in(store_.state_directory())) {
    // One that began earlier and never ended may be long dead.
    if (ticket.number <= record.number || ticket.stage != Ticket::Stage::running) continue;
    const auto other = Files(store_).read_open_call(ticket.name());
    std::erase_if(record.changes, [&](const Change& change) {
      const Entry* theirs = other ? find_entry(*other->named.entries, change.path) : nullptr;
      return !change.named && !change.removes() && theirs != nullptr &&
             is_same(theirs->state, change.before);
    });
  }
  for (Change& change : record.changes) {
    const auto writer = writers_.find(change.path);
    if (writer != writers_.end() && writer->second != record.session)
      change.writer = writer->second;
  }
}

}  // namespace undo
