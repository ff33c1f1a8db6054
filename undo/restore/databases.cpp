#include "undo/restore/databases.hpp"

#include <unistd.h>

#include <algorithm>
#include <map>
#include <set>

#include "os/file.hpp"
#include "os/path.hpp"
#include "text/strings.hpp"
#include "undo/databases/sqlite.hpp"
#include "undo/databases/watch.hpp"
#include "undo/restore/recovery.hpp"
#include "undo/store/objects.hpp"
#include "undo/store/sqlite_file.hpp"

namespace undo {
namespace {

os::Deadline patiently() {
  return os::Clock::now() + std::chrono::hours(1);
}

// Names the parts that an undo has begun to replace. If it is still there, that undo was killed,
// and what those parts hold now is its doing.
std::string unfinished_name(const DatabaseChange& change) {
  return "marks/restoring-" + hex_of(change.before.address);
}

DatabaseState state_now(Store& store, const DatabaseChange& change, bool save) {
  return change.file.empty() ? look_at(store, change.before, save, patiently())
                             : engine_of(store, change, patiently())->look(change.before, save);
}

// The image that a record's separate files amount to; nothing if they cannot be put together.
std::optional<Id> image_before(Store& store, const Record& record, const std::string& path) {
  const auto change_of = [&](const std::string& file) {
    return std::ranges::find(record.changes, file, &Change::path);
  };
  const std::string copy = store.scratch_folder() + "/copy";
  for (const std::string ending : {"", "-wal", "-journal"}) {
    const auto change = change_of(path + ending);
    const bool listed = change != record.changes.end();
    // A file that the call left alone can stand for itself only if nothing has written to it since.
    const State now = state_of(path + ending);
    if (listed ? !change->before.exists()
               : !ending.empty() && (!now.exists() || now.changed > record.started))
      continue;
    const auto bytes = listed                           ? read_object(store, change->before.id)
                       : now.modified <= record.started ? os::read_file(path + ending, SIZE_MAX / 2)
                                                        : std::nullopt;
    if (!bytes || !os::replace_file(copy + ending, *bytes)) return std::nullopt;
  }
  const auto image = is_sqlite_file(copy) ? sqlite_image(copy) : std::nullopt;
  return image ? std::optional(stored_rows(store, *image)) : std::nullopt;
}

bool is_as_left(const Record& record, const std::string& path) {
  return std::ranges::all_of(record.changes, [&](const Change& change) {
    if (change.path != path && change.path != path + "-wal") return true;
    const auto bytes = os::read_file(change.path, SIZE_MAX / 2);
    return bytes && !bytes->empty() ? id_of(*bytes) == change.after.id : change.after.size == 0;
  });
}

DatabaseReversal plan_reversal(Store& store, const std::vector<const DatabaseChange*>& changes,
                               bool force, bool save) {
  DatabaseReversal reversal{*changes.back()};
  const DatabaseChange& newest = *changes.front();
  const std::string title = newest.before.title;
  try {
    reversal.now = state_now(store, newest, save);
  } catch (const DatabaseError& error) {
    reversal.left.push_back({"the database " + title, error.what(), true});
    return reversal;
  }
  const std::string unfinished = '\n' + store.read(unfinished_name(newest)).value_or("");
  std::set<std::string> names;
  for (const DatabaseChange* change : changes)
    std::ranges::copy(names_in(*change), std::inserter(names, names.end()));
  std::set<std::string> kept;
  for (const std::string& name : names) {
    const Part now = reversal.now.part_named(name);
    Part wanted = now;
    const char* obstacle = nullptr;
    for (const DatabaseChange* change : changes) {
      const Part before = change->before.part_named(name);
      const Part after = change->after.part_named(name);
      if (!before.exists() && !after.exists()) continue;
      // Making a table that is gone replaces nothing.
      const bool as_left = (change->seen && wanted.is_same_as(after)) ||
                           (!change->seen && !wanted.exists()) ||
                           text::contains(unfinished, '\n' + name + '\n');
      obstacle = as_left || force || wanted.is_same_as(before) ? nullptr
                 : change->seen                                ? "changed since the call"
                                : "it was not read after the call, so this change may be yours";
      if (obstacle == nullptr) wanted = before;
    }
    // A sequence that several tables share must not give out a number twice.
    for (auto& [counter, value] : wanted.counters) {
      if (now.counters.contains(counter) && (!wanted.is_table || wanted.is_same_as(now)))
        value = std::max(value, now.counters.at(counter));
    }
    const std::string label = part_title(now.exists() ? now : Part{name}) + " in " + title;
    if (obstacle != nullptr) reversal.left.push_back({label, obstacle, false, true});
    if (obstacle != nullptr) kept.insert(name);
    if (wanted.is_same_as(now) && wanted.counters == now.counters) continue;
    if (wanted.is_table && !has_object(store, wanted.data, 0)) {
      reversal.left.push_back(
          {label, "its saved rows were dropped to make room, or were damaged", true});
      kept.insert(name);
    } else {
      reversal.parts.push_back({now, wanted});
    }
  }
  std::erase_if(reversal.parts, [&](const Replacement& part) {
    return kept.contains(part.now.owner) || kept.contains(part.wanted.owner);
  });
  return reversal;
}

}  // namespace

void find_tables_in_files(Store& store, Record& record) {
  std::set<std::string> files;
  for (const Change& change : record.changes) {
    const std::string path(database_beside(change.path).empty() ? change.path
                                                                : database_beside(change.path));
    const bool was_there =
        path != change.path || (change.before.kind == Kind::file &&
                                change.after.kind == Kind::file && change.before.saved());
    if (was_there && std::ranges::count(record.databases, path, &DatabaseChange::file) == 0 &&
        is_sqlite_file(path))
      files.insert(path);
  }
  for (const std::string& path : files) {
    try {
      const auto own = std::ranges::find(record.changes, path, &Change::path);
      if (own != record.changes.end() && (own->before.kind != Kind::file || !own->after.exists()))
        continue;
      if (own != record.changes.end())
        Recovery(store, false).gather({own->before.id}, record.lenders);
      const auto image = record.keeps_afters && own != record.changes.end()
                             ? std::optional(own->before.id)
                             : image_before(store, record, path);
      if (!image && own != record.changes.end()) continue;  // It was no database then.
      DatabaseChange change{.before = {.title = std::string(os::seen_from(record.project, path))},
                            .file = path};
      if (image) {
        const DatabaseState before = state_of_image(store, path, *image, patiently());
        const bool has_after =
            own != record.changes.end() && own->after.held == Held::stored && record.keeps_afters;
        const DatabaseState after =
            has_after ? state_of_image(store, path, own->after.id, patiently())
                      : engine_of(store, change, patiently())->look(before, false);
        change = change_between(before, after);
        change.file = path;
        change.seen = has_after || is_as_left(record, path);
      } else {
        change.before.parts = {{.name = "its earlier rows", .is_table = true}};
      }
      record.databases.push_back(std::move(change));
      std::erase_if(record.changes,
                    [&](const Change& file) { return database_beside(file.path) == path; });
    } catch (const DatabaseError&) {
      // SQLite cannot read it, so no program can be using it, and it is put back as a file.
    }
  }
}

std::vector<DatabaseReversal> database_reversals_of(Store& store, std::span<const Record> records,
                                                    const Choice& choice, bool save) {
  std::map<std::string, std::vector<const DatabaseChange*>> by_database;
  for (const Record& record : records) {
    for (const DatabaseChange& change : record.databases) {
      const auto holds_it = [&](const std::string& path) {
        return os::is_within(change.file, path);
      };
      // A file that is gone, or that one of the calls made or removed, is handled as a file.
      if ((choice.only.empty() || std::ranges::any_of(choice.only, holds_it)) &&
          (change.file.empty() || is_restored_by_table(records, change.file)))
        by_database[change.file + hex_of(change.before.address)].push_back(&change);
    }
  }
  std::vector<DatabaseReversal> reversals;
  reversals.reserve(by_database.size());
  for (const auto& [key, changes] : by_database)
    reversals.push_back(plan_reversal(store, changes, choice.force, save));
  return reversals;
}

DatabaseChange change_by(const DatabaseReversal& reversal) {
  DatabaseChange change{reversal.now, reversal.now, reversal.oldest.file};
  change.before.exists = change.after.exists = true;
  change.before.parts.clear();
  change.after.parts.clear();
  for (const auto& [now, wanted] : reversal.parts) {
    if (now.exists()) change.before.parts.push_back(now);
    if (wanted.exists()) change.after.parts.push_back(wanted);
  }
  return change;
}

DatabaseState carry_out(Store& store, const DatabaseReversal& reversal) {
  const std::unique_ptr<Engine> engine = engine_of(store, reversal.oldest, patiently());
  const std::string mark = unfinished_name(reversal.oldest);
  if (!engine->replaces_at_once())
    store.write(mark, text::join(names_in(change_by(reversal)), "\n") + '\n');
  engine->replace(reversal.now, reversal.parts, reversal.oldest.before.creation);
  ::unlink(store.path_of(mark).c_str());
  return state_now(store, reversal.oldest, false);
}

}  // namespace undo
