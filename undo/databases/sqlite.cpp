#include "undo/databases/sqlite.hpp"

#include <sqlite3.h>

#include <algorithm>
#include <bit>
#include <functional>
#include <map>

#include "os/file.hpp"
#include "os/path.hpp"
#include "project/services/service.hpp"
#include "text/strings.hpp"
#include "undo/store/objects.hpp"
#include "undo/store/sqlite_file.hpp"

namespace undo {
namespace {

std::string sqlite_name(std::string_view name) {
  return '"' + text::replace_all(name, "\"", "\"\"") + '"';
}

class Statement {
 public:
  Statement(sqlite3* database, const std::string& sql) : database_(database) {
    sqlite3_stmt* prepared = nullptr;
    check(sqlite3_prepare_v2(database, sql.c_str(), -1, &prepared, nullptr));
    statement_.reset(prepared);
  }
  // False once there is no further row.
  bool step() { return check(sqlite3_step(get())) == SQLITE_ROW; }
  sqlite3_stmt* get() const { return statement_.get(); }
  int64_t number(int column) const { return sqlite3_column_int64(get(), column); }
  std::string_view bytes(int column) const {
    const auto* start = static_cast<const char*>(sqlite3_column_blob(get(), column));
    return {start, static_cast<size_t>(sqlite3_column_bytes(get(), column))};
  }

 private:
  int check(int status) const {
    if (status != SQLITE_OK && status != SQLITE_ROW && status != SQLITE_DONE)
      throw DatabaseError(sqlite3_errmsg(database_));
    return status;
  }

  sqlite3* database_;
  std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)> statement_{nullptr, sqlite3_finalize};
};

// An image as a database in memory.
class Image {
 public:
  explicit Image(std::string bytes) : bytes_(std::move(bytes)) {
    if (bytes_.size() > 19)
      bytes_[18] = bytes_[19] = 1;  // In memory there can be no write-ahead log.
    const auto size = static_cast<sqlite3_int64>(bytes_.size());
    sqlite3_deserialize(get(), "main", reinterpret_cast<unsigned char*>(bytes_.data()), size, size,
                        SQLITE_DESERIALIZE_READONLY);
  }
  Image(const Image&) = delete;
  sqlite3* get() const { return connection_.get(); }

 private:
  std::string bytes_;
  SqliteConnection connection_ = open_sqlite(":memory:", true);
};

// The stored columns, after the row's own number if it has one.
std::string column_list(sqlite3* database, const Part& table) {
  std::vector<std::string> names;
  if (sqlite3_table_column_metadata(database, "main", table.name.c_str(), "_rowid_", nullptr,
                                    nullptr, nullptr, nullptr, nullptr) == SQLITE_OK)
    names.emplace_back("_rowid_");
  for (const std::string& column : table.columns) names.push_back(sqlite_name(column));
  return text::join(names, ",");
}

void read_rows(sqlite3* database, Part& table, os::Deadline deadline) {
  std::vector<std::string> names;
  table.columns.clear();
  for (Statement columns(database, "pragma table_info(" + sqlite_name(table.name) + ')');
       columns.step();)
    names.push_back(sqlite_name(table.columns.emplace_back(columns.bytes(1))));
  uint64_t sum = 0;
  table.rows = 0;
  for (Statement rows(database, "select " + text::join(names, ",") + " from " +
                                    sqlite_name(table.name) + " not indexed");
       rows.step();) {
    // FNV-1a, which unlike std::hash is the same in every build.
    uint64_t hash = 14'695'981'039'346'656'037U;
    const auto mix = [&](uint64_t value) { hash = (hash ^ value) * 1'099'511'628'211U; };
    for (int column = 0; column < std::ssize(names); ++column) {
      const int type = sqlite3_column_type(rows.get(), column);
      mix(256 + type);
      const uint64_t number =
          type == SQLITE_FLOAT ? std::bit_cast<uint64_t>(sqlite3_column_double(rows.get(), column))
          : type == SQLITE_INTEGER ? rows.number(column)
                                   : 0;
      for (int shift = 0; shift < 64; shift += 8) mix(number >> shift & 255);
      for (const char byte : type == SQLITE_TEXT || type == SQLITE_BLOB ? rows.bytes(column) : "")
        mix(static_cast<uint8_t>(byte));
    }
    sum += hash ^ (hash >> 29);
    if (++table.rows % 4096 == 0 && os::Clock::now() >= deadline)
      throw DatabaseError("time ran out", true);
  }
  table.content = std::to_string(table.rows) + ' ' + std::to_string(sum);
}

std::vector<Part> parts_in(sqlite3* database, const Id& image, os::Deadline deadline) {
  std::vector<Part> parts;
  for (Statement schema(database,
                        "select type, tbl_name, sql, rootpage from sqlite_master where sql is not "
                        "null and tbl_name not like 'sqlite\\_%' escape '\\' "
                        "order by type not in ('table', 'view'), name");
       schema.step();) {
    const std::string name(schema.bytes(1));
    if (text::one_of(schema.bytes(0), "table view")) {
      // A virtual table has no pages: its rows are in tables beside it.
      Part& part = parts.emplace_back(
          Part{.name = name,
               .is_table = schema.number(3) != 0,
               .drop = "drop " + std::string(schema.bytes(0)) + " if exists " + sqlite_name(name),
               .early = {std::string(schema.bytes(2))}});
      if (part.is_table) read_rows(database, part, deadline);
      if (part.is_table) part.data = image;
    } else if (const auto whole = std::ranges::find_if(
                   parts,
                   [&](const Part& part) { return text::lower(part.name) == text::lower(name); });
               whole != parts.end()) {
      whole->late.emplace_back(schema.bytes(2));
    }
  }
  if (Statement has_counters(database,
                             "select 1 from sqlite_master where name = 'sqlite_sequence'");
      has_counters.step()) {
    for (Statement counters(database, "select name, seq from sqlite_sequence"); counters.step();) {
      const auto table = std::ranges::find(parts, counters.bytes(0), &Part::name);
      if (table != parts.end()) table->counters[table->name] = counters.number(1);
    }
  }
  // Migration tools keep their place in it.
  Statement version(database, "pragma user_version");
  version.step();
  parts.push_back({.name = "user_version",
                   .early = {"pragma user_version = " + std::to_string(version.number(0))}});
  return parts;
}

class Sqlite : public Engine {
 public:
  Sqlite(Store& store, std::string path, os::Deadline deadline)
      : store_(store), path_(std::move(path)), deadline_(deadline) {}

  DatabaseState look(const DatabaseState& known, bool save) override {
    auto bytes = is_sqlite_file(path_) ? sqlite_image(path_) : std::nullopt;
    if (!bytes) throw DatabaseError("it is locked, or is no longer a database");
    const Id id = save ? stored_rows(store_, *bytes) : Id{};
    return {.address = known.address,
            .title = known.title,
            .parts = parts_in(Image(*std::move(bytes)).get(), id, deadline_)};
  }

  // In one transaction, like any other writer's: a program that has it open sees the rows at once.
  void replace(const DatabaseState& /*now*/, const std::vector<Replacement>& parts,
               const std::string& /*creation*/) override {
    const SqliteConnection live = open_sqlite(path_, true);
    const auto run = [&](const std::string& sql) { Statement(live.get(), sql).step(); };
    run("pragma foreign_keys = off");
    run("begin immediate");
    for (const Replacement& part : parts) {
      Part present = part.now;
      const std::string expected = present.content;
      if (present.is_table) read_rows(live.get(), present, deadline_);
      if (present.content != expected) throw DatabaseError(std::string(kOvertaken));
    }
    for (const auto& [present, wanted] : parts) {
      if (!present.drop.empty()) run(present.drop);
    }
    // A virtual table makes the tables beside it, so it comes first, and they are made again.
    for (const bool tables : {false, true}) {
      for (const auto& [present, wanted] : parts) {
        if (!wanted.exists() || wanted.is_table != tables) continue;
        if (tables) run(wanted.drop);
        run(wanted.early.at(0));
        if (tables) copy_rows(wanted, live.get());
      }
    }
    for (const auto& [present, wanted] : parts) {
      for (const std::string& sql : wanted.late) run(sql);
      for (const auto& [table, last] : wanted.counters) {
        const std::string name = '\'' + text::replace_all(table, "'", "''") + '\'';
        run("delete from sqlite_sequence where name = " + name);
        run("insert into sqlite_sequence values (" + name + ", " + std::to_string(last) + ')');
      }
    }
    run("commit");
  }

 private:
  void copy_rows(const Part& table, sqlite3* live) {
    const Image& image =
        images_.contains(table.data)
            ? images_.at(table.data)
            : images_.try_emplace(table.data, saved_rows(store_, table)).first->second;
    const std::string columns = column_list(image.get(), table);
    Statement rows(image.get(),
                   "select " + columns + " from " + sqlite_name(table.name) + " not indexed");
    const int count = sqlite3_column_count(rows.get());
    Statement insert(live, "insert into " + sqlite_name(table.name) + '(' + columns + ") values (" +
                               text::join(std::vector<std::string>(count, "?"), ",") + ')');
    while (rows.step()) {
      for (int column = 0; column < count; ++column)
        sqlite3_bind_value(insert.get(), column + 1, sqlite3_column_value(rows.get(), column));
      insert.step();
      sqlite3_reset(insert.get());
    }
  }

  Store& store_;
  std::string path_;
  os::Deadline deadline_;
  std::map<Id, Image> images_;
};

}  // namespace

DatabaseState state_of_image(Store& store, const std::string& path, const Id& image,
                             os::Deadline deadline) {
  return {.title = std::string(os::seen_from(store.project(), path)),
          .parts = parts_in(Image(saved_rows(store, {.name = path, .data = image})).get(), image,
                            deadline)};
}

std::unique_ptr<Engine> sqlite_engine(Store& store, const project::Service& address,
                                      os::Deadline deadline) {
  return std::make_unique<Sqlite>(store, address.database, deadline);
}

}  // namespace undo
