// Databases before and after a call.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "os/file.hpp"
#include "project/protection.hpp"
#include "project/services/service.hpp"
#include "undo/databases/engine.hpp"
#include "undo/store/record.hpp"

namespace undo {

// Saves a server's database, unless it has not changed since it was last saved. Gives the object
// that holds its state, or else adds a gap.
std::optional<Id> save_database(Store& store, const project::Service& service, Time sound_before,
                                os::Deadline deadline, std::vector<project::Gap>& gaps);
// The gap that saving it now would leave, from one quick look. It writes nothing.
std::optional<project::Gap> preview_database(Store& store, const project::Service& service,
                                             os::Deadline deadline);

// Adds to the record what has changed in the servers since these states were saved.
void add_server_changes(Store& store, std::span<const Id> states, Record& record,
                        os::Deadline deadline);

// The same for each SQLite file that the record lists. One in which no table has changed is taken
// out.
void add_sqlite_changes(Store& store, Record& record, os::Deadline deadline);

// Only the parts that differ, or that a counter went back in.
DatabaseChange change_between(const DatabaseState& before, const DatabaseState& after);
std::vector<std::string> names_in(const DatabaseChange& change);  // Of those parts.
bool is_no_change(const DatabaseChange& change);

// Takes out of `change` the parts that are as `other`, which ran at the same time, left them.
void leave_to(const DatabaseChange& other, DatabaseChange& change);

// What is gone, for people: "emptied orders (500 rows) in shop". Empty if rows were only added or
// edited.
std::string losses_in(const DatabaseChange& change);

std::unique_ptr<Engine> engine_of(Store& store, const DatabaseChange& change,
                                  os::Deadline deadline);
// The server's state now. The last one read is kept, so that only what has changed is read again.
DatabaseState look_at(Store& store, const DatabaseState& earlier, bool save, os::Deadline deadline);

std::string part_title(const Part& part);  // Without PostgreSQL's "public."

}  // namespace undo
