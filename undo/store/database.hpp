#pragma once

#include <algorithm>
#include <map>
#include <string>
#include <vector>

#include "undo/store/state.hpp"

namespace undo {

// One thing in a database that undo treats as a whole: a table with its indexes and triggers, a
// view, a function, a foreign key. A part with no name stands for one that does not exist.
struct Part {
  std::string name;
  bool is_table = false;
  std::string owner;  // Of a foreign key: the table that it goes with.

  // Statements in the engine's own SQL. Rows are loaded between `early` and `late`.
  std::string drop;
  std::vector<std::string> early;
  std::vector<std::string> late;

  std::vector<std::string> columns;
  int64_t rows = 0;
  std::string content;  // Equal for equal rows.
  std::string version;  // Cheaper to ask for than `content`, and changes whenever that does.
  Id data{};            // The saved rows. All zeros if they are not saved.
  std::map<std::string, int64_t> counters;  // By sequence, its last value.

  bool exists() const { return !name.empty(); }
  // Counters are left out: a test that rolls back still advances them.
  bool is_same_as(const Part& other) const {
    return name == other.name && early == other.early && late == other.late &&
           content == other.content;
  }
};

struct DatabaseState {
  Id address{};  // An object that says how to connect. It holds the password.
  std::string title;
  bool exists = true;
  std::string
      stamp;  // While the server gives the same one, nothing has been written. May be empty.
  std::string schema_stamp;
  std::string creation;  // The statement that makes it again.
  std::vector<Part> parts;

  Part part_named(const std::string& name) const {
    const auto found = std::ranges::find(parts, name, &Part::name);
    return found == parts.end() ? Part() : *found;
  }
  bool is_saved() const {
    return std::ranges::none_of(
        parts, [](const Part& part) { return part.is_table && part.data == Id{}; });
  }
};

// What one call did to one database. Both states have only the parts that differ.
struct DatabaseChange {
  DatabaseState before;
  DatabaseState after;
  std::string file;  // Of a SQLite database.
  bool seen = true;  // If not, it could not be read after the call, and `before` has every part.
  std::string obstacle;  // Why not.
};

}  // namespace undo
