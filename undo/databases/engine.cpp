#include "undo/databases/engine.hpp"

#include "undo/store/objects.hpp"

namespace undo {

Id stored_rows(Store& store, std::string_view rows) {
  const Id id = id_of(rows);
  if (!write_object(store, id, rows))
    throw DatabaseError("the store's disk is full, or cannot be written");
  return id;
}

std::string saved_rows(const Store& store, const Part& table) {
  auto rows = read_object(store, table.data);
  if (!rows)
    throw DatabaseError("the saved rows of " + table.name +
                        " were dropped to make room, or are damaged");
  return *std::move(rows);
}

DatabaseError too_large(const Store& store) {
  return DatabaseError("larger than " +
                       std::to_string(store.settings().limits.max_database_bytes / kMegabyte) +
                       " MB (max_database_mb)");
}

}  // namespace undo
