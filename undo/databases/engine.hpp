#pragma once

#include <memory>
#include <stdexcept>
#include <vector>

#include "os/file.hpp"
#include "project/services/service.hpp"
#include "undo/store/database.hpp"
#include "undo/store/store.hpp"

namespace undo {

// what() is a phrase for the user, and never holds the password.
struct DatabaseError : std::runtime_error {
  explicit DatabaseError(const std::string& why, bool out_of_time = false)
      : std::runtime_error(why), late(out_of_time) {}
  bool late;
};

// What `replace` throws, having changed nothing, if a table is no longer as it was just read.
inline constexpr std::string_view kOvertaken = "a table was written to just now; try again";

// How one part is to change.
struct Replacement {
  Part now;
  Part wanted;
};

// One database, read and written through its own engine. Its functions throw DatabaseError.
class Engine {
 public:
  virtual ~Engine() = default;

  // How it is now. What has not changed since `known` is not read again. With `save`, the rows of
  // every table are in the store afterwards. It writes nothing to the database.
  virtual DatabaseState look(const DatabaseState& known, bool save) = 0;

  // Connects, and throws what `look` would for a server that is down or a database that is too
  // large.
  virtual void check() {}

  // Whether a kill during `replace` leaves all as it was.
  virtual bool replaces_at_once() const { return true; }

  // `now` is a saved state that was just read. `creation` is used if the database is gone.
  virtual void replace(const DatabaseState& now, const std::vector<Replacement>& parts,
                       const std::string& creation) = 0;
};

std::unique_ptr<Engine> postgres_engine(Store& store, const project::Service& address,
                                        os::Deadline deadline);
std::unique_ptr<Engine> mysql_engine(Store& store, const project::Service& address,
                                     os::Deadline deadline);
// The address has the file's path as its `database`.
std::unique_ptr<Engine> sqlite_engine(Store& store, const project::Service& address,
                                      os::Deadline deadline);

Id stored_rows(Store& store, std::string_view rows);
std::string saved_rows(const Store& store, const Part& table);
DatabaseError too_large(const Store& store);

}  // namespace undo
