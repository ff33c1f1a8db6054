#pragma once

#include <sys/stat.h>

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace undo {

// Git's name for some bytes: the SHA-1 of them as a blob. All zeros until they have been read.
using Id = std::array<uint8_t, 20>;

std::string hex_of(const Id& id);
std::optional<Id> id_from(std::string_view hex);

using Time = int64_t;  // Nanoseconds since 1970.
inline constexpr Time kSecond = 1'000'000'000;
Time time_now();

enum class Kind : uint8_t { missing, file, folder, link, pipe, unknown };

// Where a file's content is. A folder is `stored` when everything in it is listed.
enum class Held : uint8_t {
  stored,
  borrowed,     // In the repository's history, which a remote or the store holds.
  not_yet,      // No checkpoint has needed it so far.
  unwanted,     // No part of what this checkpoint is for.
  rebuildable,  // Output, and too much of it to be worth keeping.
  // The rest are gaps, which the user is told about.
  too_large,
  too_many,
  unreadable,
  no_room,
  disk_full,
  late
};

enum class Role : uint8_t {
  work,
  output,
  git,
  perhaps_output,  // It only looks like output. It is saved, but its loss is no news.
  companion        // The log or journal of a SQLite database, which is saved as part of that.
};

// What is at a path. format.cpp stores the numbers of the three enums above, so add to them only at
// the end.
struct State {
  int64_t size = 0;
  Time modified = 0;
  Time changed = 0;
  uint64_t inode = 0;
  uint32_t owner = 0;
  uint32_t group = 0;
  Id id{};
  uint16_t mode = 0;
  Kind kind = Kind::missing;
  Held held = Held::stored;
  Role role = Role::work;
  // Seen so soon after a change that another change could leave the same times behind.
  uint8_t recent = 0;

  bool operator==(const State&) const = default;
  bool exists() const { return kind != Kind::missing; }
  bool has_content() const { return kind == Kind::file || kind == Kind::link; }
  bool hashed() const { return id != Id{}; }
  bool saved() const { return held == Held::stored || held == Held::borrowed; }
};

// What lstat(2) says of `name` in the open folder `parent`. Sockets and devices count as missing.
State state_at(int parent, const char* name, Time now);
State state_of(const std::string& path);

// Whether nothing has touched it between two looks.
bool is_untouched(const State& earlier, const State& later);

// Whether it is the same file or folder, unwritten since, perhaps under another name or mode.
bool is_same_inode(const State& one, const State& other);

bool has_same_content(const State& one, const State& other);
bool is_same(const State& one, const State& other);  // Content and mode.

// A file's bytes, a database's image or a link's target. Nothing, with the cause in errno, if it
// cannot be read.
std::optional<std::string> content_of(const std::string& path, const State& state);

}  // namespace undo
