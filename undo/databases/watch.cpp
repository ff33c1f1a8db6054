#include "undo/databases/watch.hpp"

#include <fcntl.h>
#include <algorithm>
#include <set>

#include "os/file.hpp"
#include "os/path.hpp"
#include "project/disk.hpp"
#include "project/services/service.hpp"
#include "project/services/services.hpp"
#include "text/json.hpp"
#include "text/pattern.hpp"
#include "text/strings.hpp"
#include "undo/databases/sqlite.hpp"
#include "undo/store/format.hpp"
#include "undo/store/objects.hpp"
#include "undo/store/sqlite_file.hpp"

namespace undo {
namespace {

using project::Service;

std::string text_of(const Service& service) {
  return text::dump({service.kind, service.host, service.port, service.database, service.user,
                     service.password, service.compose_file, service.compose_service});
}

Service address_of(const Store& store, const DatabaseState& state) {
  const Json fields =
      text::parse_json(read_object(store, state.address).value_or("")).value_or(Json());
  if (!fields.is_array()) throw DatabaseError("its address is no longer in the store");
  Service service{.kind = fields.at(0),
                  .host = fields.at(1),
                  .port = fields.at(2),
                  .database = fields.at(3),
                  .user = fields.at(4),
                  .password = fields.at(5),
                  .compose_file = fields.at(6),
                  .compose_service = fields.at(7)};
  // The same port may be a tunnel by now.
  project::locate(project::real_disk(), service);
  if (service.remote)
    throw DatabaseError("its port now leads to another machine, through " + service.forwarder);
  return service;
}

std::unique_ptr<Engine> engine_for(Store& store, const Service& address, os::Deadline deadline) {
  if (address.database.empty()) throw DatabaseError("the settings do not give its name");
  return (address.kind == Service::Kind::postgres ? postgres_engine : mysql_engine)(store, address,
                                                                                    deadline);
}

project::Gap gap_of(const Service& service, const DatabaseError& error) {
  return {error.late ? project::Lack::late : project::Lack::database, "",
          "the database " + (service.database.empty() ? "of " + service.source : service.database),
          error.what()};
}

// One process at a time reads a database. A hook waits for the one in the background.
std::pair<DatabaseState, Id> newest_state(Store& store, const Service& address,
                                          const DatabaseState& blank, bool save,
                                          os::Deadline deadline, Time sound_before = kNoDoubt) {
  const std::string name = database_name(blank.address);
  const os::Descriptor turn =
      os::open_private(store.path_of("marks/" + hex_of(blank.address)), O_RDWR | O_CREAT);
  if (turn && !os::lock(turn, deadline)) throw DatabaseError("time ran out", true);
  const Id known_id = id_from(store.read(name).value_or("")).value_or(Id{});
  DatabaseState known = read_database_state(store, known_id).value_or(blank);
  for (Part& part : known.parts) {
    if (part.is_table && !has_object(store, part.data, sound_before)) part.data = {};
  }
  DatabaseState state = engine_for(store, address, deadline)->look(known, save);
  const auto id = write_database_state(store, state);
  if (!id || (id != known_id && !store.write(name, hex_of(*id))))
    throw DatabaseError("the store's disk is full, or cannot be written");
  return {std::move(state), *id};
}

bool went_back(const Part& before, const Part& after) {
  return std::ranges::any_of(before.counters, [&](const auto& counter) {
    const auto later = after.counters.find(counter.first);
    return later == after.counters.end() || later->second < counter.second;
  });
}

}  // namespace

std::optional<Id> save_database(Store& store, const Service& service, Time sound_before,
                                os::Deadline deadline, std::vector<project::Gap>& gaps) {
  try {
    return newest_state(store, service, {stored_rows(store, text_of(service)), service.database},
                        true, deadline, sound_before)
        .second;
  } catch (const DatabaseError& error) {
    // A server that only the compose file speaks of is often not running, and then nothing uses it.
    if (!service.guessed || error.late) gaps.push_back(gap_of(service, error));
    return std::nullopt;
  }
}

std::optional<project::Gap> preview_database(Store& store, const Service& service,
                                             os::Deadline deadline) {
  try {
    engine_for(store, service, deadline)->check();
  } catch (const DatabaseError& error) {
    if (!service.guessed) return gap_of(service, error);
  }
  return std::nullopt;
}

DatabaseState look_at(Store& store, const DatabaseState& earlier, bool save,
                      os::Deadline deadline) {
  return newest_state(store, address_of(store, earlier), {earlier.address, earlier.title}, save,
                      deadline)
      .first;
}

std::unique_ptr<Engine> engine_of(Store& store, const DatabaseChange& change,
                                  os::Deadline deadline) {
  if (change.file.empty()) return engine_for(store, address_of(store, change.before), deadline);
  return sqlite_engine(store, {.kind = Service::Kind::sqlite, .database = change.file}, deadline);
}

void add_sqlite_changes(Store& store, Record& record, os::Deadline deadline) {
  std::erase_if(record.changes, [&](const Change& change) {
    if (change.before.kind != Kind::file || change.before.held != Held::stored ||
        change.after.held != Held::stored || change.before.role == Role::output ||
        change.after.kind != Kind::file || change.before.id == change.after.id ||
        !is_sqlite_file(change.path))
      return false;
    try {
      DatabaseChange tables =
          change_between(state_of_image(store, change.path, change.before.id, deadline),
                         state_of_image(store, change.path, change.after.id, deadline));
      tables.file = change.path;
      if (names_in(tables).empty()) return change.before.mode == change.after.mode;
      record.databases.push_back(std::move(tables));
    } catch (const DatabaseError&) {
      // It was no database, or is damaged now, or too much for a hook. Undo looks at it again.
    }
    return false;
  });
}

void add_server_changes(Store& store, std::span<const Id> states, Record& record,
                        os::Deadline deadline) {
  for (const Id& id : states) {
    const auto before = read_database_state(store, id);
    if (!before) continue;
    try {
      DatabaseChange change = change_between(*before, look_at(store, *before, false, deadline));
      if (!is_no_change(change)) record.databases.push_back(std::move(change));
    } catch (const DatabaseError& error) {
      if (before->exists)
        record.databases.push_back({.before = *before, .seen = false, .obstacle = error.what()});
    }
  }
}

DatabaseChange change_between(const DatabaseState& before, const DatabaseState& after) {
  DatabaseChange change{before, after};
  const auto is_unchanged = [&](const Part& part) {
    const Part old = before.part_named(part.name);
    const Part later = after.part_named(part.name);
    return old.is_same_as(later) && !went_back(old, later);
  };
  std::erase_if(change.before.parts, is_unchanged);
  std::erase_if(change.after.parts, is_unchanged);
  return change;
}

std::vector<std::string> names_in(const DatabaseChange& change) {
  std::set<std::string> names;
  for (const DatabaseState* state : {&change.before, &change.after}) {
    for (const Part& part : state->parts) names.insert(part.name);
  }
  return {names.begin(), names.end()};
}

bool is_no_change(const DatabaseChange& change) {
  return change.before.parts.empty() && change.after.parts.empty() &&
         (change.after.exists || !change.before.exists);
}

void leave_to(const DatabaseChange& other, DatabaseChange& change) {
  if (other.before.address != change.before.address || other.file != change.file || !other.seen ||
      !change.seen)
    return;
  for (const std::string& name : names_in(other)) {
    if (!other.after.part_named(name).is_same_as(change.after.part_named(name))) continue;
    std::erase_if(change.after.parts, [&](const Part& part) { return part.name == name; });
    if (const Part earlier = other.before.part_named(name); earlier.exists())
      change.after.parts.push_back(earlier);
  }
  if (!other.after.exists) change.after.exists = other.before.exists;
  const DatabaseChange rest = change_between(change.before, change.after);
  change.before = rest.before;
  change.after = rest.after;
}

std::string part_title(const Part& part) {
  return text::replace_all(text::replace_all(part.name, "public.", ""), "\"", "");
}

std::string losses_in(const DatabaseChange& change) {
  constexpr size_t kLossesShown = 4;
  // Tests make and empty such a file for each run.
  if (!change.seen ||
      text::matches_any("test.* test_* test-* *[_.-]test.* testing.*", os::base_name(change.file)))
    return "";
  if (change.before.exists && !change.after.exists)
    return "dropped the database " + change.before.title;
  std::vector<std::string> losses;
  for (const Part& old : change.before.parts) {
    const Part later = change.after.part_named(old.name);
    const auto is_renamed = [&](const Part& other) {
      return other.content == old.content && other.columns.size() == old.columns.size() &&
             (other.name == old.name || !change.before.part_named(other.name).exists());
    };
    if (!old.is_table || std::ranges::any_of(change.after.parts, is_renamed)) continue;
    const std::string rows = " (" + text::count_of(static_cast<size_t>(old.rows), "row") + ')';
    if (!later.exists() || (later.rows == 0 && old.rows > 0)) {
      losses.push_back((later.exists() ? "emptied " : "dropped ") + part_title(old) + rows);
      continue;
    }
    if (later.rows * 2 < old.rows)
      losses.push_back("deleted " + std::to_string(old.rows - later.rows) + " of " +
                       std::to_string(old.rows) + " rows of " + part_title(old));
    for (const std::string& column : old.columns) {
      if (std::ranges::count(later.columns, column) == 0)
        losses.push_back(
            ("dropped the column " + part_title(old) + '.').append(column).append(rows));
    }
  }
  if (losses.empty()) return "";
  const size_t more = losses.size() - std::min(losses.size(), kLossesShown);
  losses.resize(losses.size() - more);
  return text::join(losses, ", ") + (more == 0 ? "" : " and " + std::to_string(more) + " more") +
         " in " + change.before.title;
}

}  // namespace undo
