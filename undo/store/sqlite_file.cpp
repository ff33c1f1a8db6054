#include "undo/store/sqlite_file.hpp"

#include <sqlite3.h>

#include "os/file.hpp"
#include "project/disk.hpp"
#include "undo/store/state.hpp"

namespace undo {

bool is_sqlite(std::string_view first_bytes) {
  return first_bytes.starts_with(std::string_view("SQLite format 3\0", 16));
}

bool is_sqlite_file(const std::string& path) {
  return is_sqlite(project::real_disk().first_bytes(path));
}

bool is_database(const std::string& path, const State& state) {
  constexpr int64_t kSmallestPage = 512;
  return state.kind == Kind::file && state.size > 0 && state.size % kSmallestPage == 0 &&
         is_sqlite_file(path);
}

std::string_view database_beside(std::string_view path) {
  for (const std::string_view ending : {"-wal", "-shm", "-journal"}) {
    if (path.ends_with(ending)) return path.substr(0, path.size() - ending.size());
  }
  return "";
}

SqliteConnection open_sqlite(const std::string& path, bool to_write) {
  sqlite3* opened = nullptr;
  sqlite3_open_v2(path.c_str(), &opened, to_write ? SQLITE_OPEN_READWRITE : SQLITE_OPEN_READONLY,
                  nullptr);
  sqlite3_busy_timeout(opened, to_write ? 20'000 : 1500);
  // The schema is the project's text, and must not make us call functions with effects.
  sqlite3_db_config(opened, SQLITE_DBCONFIG_TRUSTED_SCHEMA, 0, nullptr);
  return {opened, sqlite3_close};
}

std::optional<std::string> sqlite_image(const std::string& path) {
  const auto is_alone = [&] {
    return !state_of(path + "-wal").exists() && !state_of(path + "-journal").exists();
  };
  // Opening a database that is at rest would leave files beside it.
  const State before = state_of(path);
  auto bytes = is_alone() ? os::read_file(path, SIZE_MAX / 2) : std::nullopt;
  const bool has_log = bytes && bytes->size() > 18 && (*bytes)[18] == 2;
  const State after = state_of(path);
  if (bytes && is_alone() && (has_log ? is_same_inode(before, after) : is_untouched(before, after)))
    return bytes;

  // Only a writer can roll back the journal that a crash has left.
  for (const bool to_write : {false, true}) {
    const SqliteConnection database = open_sqlite(path, to_write);
    const int status = sqlite3_exec(database.get(), "begin; select count(*) from sqlite_master",
                                    nullptr, nullptr, nullptr);
    if (status == SQLITE_BUSY) break;
    if (status == SQLITE_CORRUPT || status == SQLITE_NOTADB)
      return os::read_file(path, SIZE_MAX / 2);
    sqlite3_int64 size = 0;
    const std::unique_ptr<unsigned char, void (*)(void*)> image(
        status == SQLITE_OK ? sqlite3_serialize(database.get(), "main", &size, 0) : nullptr,
        sqlite3_free);
    if (image)
      return std::string(reinterpret_cast<const char*>(image.get()), static_cast<size_t>(size));
  }
  errno = EBUSY;
  return std::nullopt;
}

}  // namespace undo
