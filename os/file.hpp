#pragma once

#include <sys/types.h>

#include <chrono>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

// Files through POSIX calls. A failure is an empty result, with the cause left in errno.
namespace os {

using Clock = std::chrono::steady_clock;
using Deadline = Clock::time_point;

// Owns a file descriptor.
class Descriptor {
 public:
  explicit Descriptor(int fd = -1) : fd_(fd) {}
  Descriptor(Descriptor&& other) noexcept : fd_(std::exchange(other.fd_, -1)) {}
  Descriptor& operator=(Descriptor&& other) noexcept {
    std::swap(fd_, other.fd_);
    return *this;
  }
  ~Descriptor();

  int get() const { return fd_; }
  explicit operator bool() const { return fd_ >= 0; }

 private:
  int fd_;
};

// A file's bytes, without copying them. Only for a file that is never cut short in place.
class Mapping {
 public:
  explicit Mapping(const std::string& path);
  Mapping(const Mapping&) = delete;
  Mapping& operator=(const Mapping&) = delete;
  ~Mapping();

  std::string_view bytes() const { return bytes_; }  // Empty if it cannot be read.

 private:
  std::string_view bytes_;
};

// Everything up to the end; nothing on an error, past `limit` (EFBIG) or `deadline` (ETIMEDOUT).
std::optional<std::string> read_all(int fd, size_t limit, Deadline deadline = Deadline::max(),
                                    size_t expected = 2047);
bool write_all(int fd, std::string_view bytes);

// To a file opened with O_RDWR | O_APPEND. Half a line left by a full disk does not spoil this one.
bool append_line(const Descriptor& file, std::string line);

// Waits for poll(2) `events`; false at the deadline.
bool wait_for(int fd, short events, Deadline deadline);

// A regular file only, so that a FIFO cannot hang the caller.
std::optional<std::string> read_file(const std::string& path, size_t limit);

// Writes beside `path` and renames: a reader sees the old file or the new one.
bool replace_file(const std::string& path, std::string_view bytes, mode_t mode = 0600);

// Opens for the user alone, creating missing folders when `flags` has O_CREAT.
Descriptor open_private(const std::string& path, int flags);
bool make_private_directories(const std::string& path);

// An exclusive flock(2), held until the descriptor closes; false at the deadline.
bool lock(const Descriptor& file, Deadline deadline);
bool lock_shared(const Descriptor& file, Deadline deadline);

// The names in a folder, sorted; nothing if it cannot be read or holds more than `limit`.
std::optional<std::vector<std::string>> list_directory(const std::string& path, size_t limit);

// With every link resolved, as far as the path exists.
std::string real_path(const std::string& path);
// The same, but a link at the very end stands for itself.
std::string real_place(const std::string& path);

std::string last_error();

}  // namespace os
