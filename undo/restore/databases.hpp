#pragma once

#include <span>
#include <vector>

#include "undo/databases/engine.hpp"
#include "undo/restore/reversal.hpp"

namespace undo {

// What undoing some calls would do to one database.
struct DatabaseReversal {
  DatabaseChange oldest;  // Says which database it is, and how to make it again.
  DatabaseState now;
  std::vector<Replacement> parts;
  std::vector<LeftAlone> left;

  bool acts() const { return !parts.empty() || (oldest.before.exists && !now.exists); }
};

// A record has a SQLite file's tables only if the hook could compare them, and one from release
// 25c724d has the database's three files instead. This works the tables out.
void find_tables_in_files(Store& store, Record& record);

// `records` are newest first. With `save`, each database's present rows are saved.
std::vector<DatabaseReversal> database_reversals_of(Store& store, std::span<const Record> records,
                                                    const Choice& choice, bool save);

// The change that carrying it out will be, for the checkpoint that reverses the undo.
DatabaseChange change_by(const DatabaseReversal& reversal);
// Gives the database as it is afterwards. Throws DatabaseError.
DatabaseState carry_out(Store& store, const DatabaseReversal& reversal);

}  // namespace undo
