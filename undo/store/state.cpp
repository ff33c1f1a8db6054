#include "undo/store/state.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <chrono>
#include <climits>

#include "os/file.hpp"
#include "undo/store/sqlite_file.hpp"

#ifdef __APPLE__
#define st_mtim st_mtimespec
#define st_ctim st_ctimespec
#endif

namespace undo {
namespace {

constexpr std::string_view kHexDigits = "0123456789abcdef";

// Wraps, instead of overflowing, for a file that is dated centuries away.
Time time_of(const timespec& time) {
  return static_cast<Time>(static_cast<uint64_t>(time.tv_sec) * kSecond + time.tv_nsec);
}

Kind kind_of(mode_t mode) {
  if (S_ISREG(mode)) return Kind::file;
  if (S_ISDIR(mode)) return Kind::folder;
  if (S_ISLNK(mode)) return Kind::link;
  return S_ISFIFO(mode) ? Kind::pipe : Kind::missing;
}

}  // namespace

std::string hex_of(const Id& id) {
  std::string hex;
  for (const uint8_t byte : id) hex.append({kHexDigits[byte >> 4], kHexDigits[byte & 15]});
  return hex;
}

std::optional<Id> id_from(std::string_view hex) {
  Id id{};
  if (hex.size() != 2 * id.size()) return std::nullopt;
  for (size_t i = 0; i < hex.size(); ++i) {
    const size_t digit = kHexDigits.find(hex[i]);
    if (digit == std::string_view::npos) return std::nullopt;
    id[i / 2] = static_cast<uint8_t>(id[i / 2] << 4 | digit);
  }
  return id;
}

Time time_now() {
  return std::chrono::nanoseconds(std::chrono::system_clock::now().time_since_epoch()).count();
}

State state_at(int parent, const char* name, Time now) {
  struct stat status {};
  if (::fstatat(parent, name, &status, AT_SYMLINK_NOFOLLOW) != 0) {
    if (errno == ENOENT || errno == ENOTDIR) return {};
    return {.kind = Kind::unknown, .held = Held::unreadable};
  }
  if (kind_of(status.st_mode) == Kind::missing) return {};
  // The kernel stamps files once a tick, and some file systems only once in two seconds.
  const Time tick = status.st_ctim.tv_nsec == 0 ? 2 * kSecond : kSecond / 50;
  return {.size = status.st_size,
          .modified = time_of(status.st_mtim),
          .changed = time_of(status.st_ctim),
          .inode = status.st_ino,
          .owner = status.st_uid,
          .group = status.st_gid,
          .mode = static_cast<uint16_t>(S_ISLNK(status.st_mode) ? 0777 : status.st_mode & 07777),
          .kind = kind_of(status.st_mode),
          .recent = time_of(status.st_ctim) > now - tick};
}

State state_of(const std::string& path) {
  return state_at(AT_FDCWD, path.c_str(), time_now());
}

bool is_same_inode(const State& one, const State& other) {
  return one.kind == other.kind && one.inode == other.inode && one.size == other.size &&
         one.modified == other.modified;
}

bool is_untouched(const State& earlier, const State& later) {
  return is_same_inode(earlier, later) && earlier.changed == later.changed &&
         earlier.mode == later.mode && earlier.recent == 0;
}

bool has_same_content(const State& one, const State& other) {
  if (one.kind != other.kind || one.kind == Kind::unknown) return false;
  if (!one.has_content()) return true;
  return one.hashed() && other.hashed() ? one.id == other.id : is_same_inode(one, other);
}

bool is_same(const State& one, const State& other) {
  return one.mode == other.mode && has_same_content(one, other);
}

std::optional<std::string> content_of(const std::string& path, const State& state) {
  // One that is still being appended to has grown a little since it was seen.
  constexpr size_t kGrowth = 1 << 20;
  if (is_database(path, state)) return sqlite_image(path);
  if (state.kind == Kind::file) return os::read_file(path, state.size + kGrowth);
  std::array<char, PATH_MAX> target{};
  const ssize_t length = ::readlink(path.c_str(), target.data(), target.size());
  return length < 0 ? std::nullopt : std::optional(std::string(target.data(), length));
}

}  // namespace undo
