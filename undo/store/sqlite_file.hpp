// A SQLite database is up to three files that only make sense together, and that another program
// may be writing. So a checkpoint holds one image of it, which SQLite itself makes.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "undo/store/state.hpp"

struct sqlite3;

namespace undo {

bool is_sqlite(std::string_view first_bytes);
bool is_sqlite_file(const std::string& path);
bool is_database(const std::string& path, const State& state);  // The same, but seldom opens it.

// The database that a file such as app.db-wal would belong to; empty for any other name.
std::string_view database_beside(std::string_view path);

using SqliteConnection = std::unique_ptr<sqlite3, int (*)(sqlite3*)>;
SqliteConnection open_sqlite(const std::string& path, bool to_write);

// The whole database at one moment, with what its write-ahead log holds. Nothing if it stays
// locked. A file that SQLite cannot read is taken byte for byte.
std::optional<std::string> sqlite_image(const std::string& path);

}  // namespace undo
