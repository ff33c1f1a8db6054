#include "os/file.hpp"

#include <dirent.h>
#include <fcntl.h>
#include <poll.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <memory>

#include "os/path.hpp"

namespace os {
namespace {

bool make_parent(const std::string& path) {
  return path.size() > 1 && make_private_directories(parent_of(path));
}

bool take_lock(const Descriptor& file, int kind, Deadline deadline) {
  while (::flock(file.get(), kind | LOCK_NB) != 0) {
    if ((errno != EWOULDBLOCK && errno != EINTR) || Clock::now() >= deadline) return false;
    ::usleep(500);
  }
  return true;
}

}  // namespace

Descriptor::~Descriptor() {
  const int cause = errno;
  if (fd_ >= 0) ::close(fd_);
  errno = cause;
}

Mapping::Mapping(const std::string& path) {
  const Descriptor file(::open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK));
  struct stat status {};
  if (!file || ::fstat(file.get(), &status) != 0) return;
  const auto size = static_cast<size_t>(status.st_size);
  const void* start = ::mmap(nullptr, size, PROT_READ, MAP_PRIVATE, file.get(), 0);
  if (start != MAP_FAILED) bytes_ = {static_cast<const char*>(start), size};
}

Mapping::~Mapping() {
  if (!bytes_.empty()) ::munmap(const_cast<char*>(bytes_.data()), bytes_.size());
}

bool wait_for(int fd, short events, Deadline deadline) {
  for (;;) {
    const auto left = std::chrono::ceil<std::chrono::milliseconds>(deadline - Clock::now()).count();
    if (left <= 0) {
      errno = ETIMEDOUT;
      return false;
    }
    pollfd watched{fd, events, 0};
    const int ready = ::poll(&watched, 1, static_cast<int>(std::min<long long>(left, 60'000)));
    if (ready > 0) return true;
    if (ready < 0 && errno != EINTR) return false;
  }
}

std::optional<std::string> read_all(int fd, size_t limit, Deadline deadline, size_t expected) {
  std::string bytes(expected + 1, '\0');
  size_t used = 0;
  while (used <= limit) {
    if (used == bytes.size()) bytes.resize(std::min(used * 2, limit + 1));
    if (deadline != Deadline::max() && !wait_for(fd, POLLIN, deadline)) return std::nullopt;
    const ssize_t count = ::read(fd, bytes.data() + used, bytes.size() - used);
    if (count == 0) {
      bytes.resize(used);
      return bytes;
    }
    if (count < 0 && errno != EINTR) return std::nullopt;
    if (count > 0) used += static_cast<size_t>(count);
  }
  errno = EFBIG;
  return std::nullopt;
}

bool write_all(int fd, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t count = ::write(fd, bytes.data(), bytes.size());
    if (count < 0 && errno != EINTR) return false;
    if (count > 0) bytes.remove_prefix(static_cast<size_t>(count));
  }
  return true;
}

bool append_line(const Descriptor& file, std::string line) {
  const off_t size = ::lseek(file.get(), 0, SEEK_END);
  char last = '\n';
  if (size > 0 && ::pread(file.get(), &last, 1, size - 1) == 1 && last != '\n')
    line.insert(0, 1, '\n');
  return write_all(file.get(), line += '\n');
}

std::optional<std::string> read_file(const std::string& path, size_t limit) {
  const Descriptor file(::open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK));
  struct stat status {};
  if (!file || ::fstat(file.get(), &status) != 0) return std::nullopt;
  if (!S_ISREG(status.st_mode) || static_cast<size_t>(status.st_size) > limit) {
    errno = S_ISREG(status.st_mode) ? EFBIG : S_ISDIR(status.st_mode) ? EISDIR : EINVAL;
    return std::nullopt;
  }
  return read_all(file.get(), limit, Deadline::max(), static_cast<size_t>(status.st_size));
}

bool replace_file(const std::string& path, std::string_view bytes, mode_t mode) {
  std::string draft;
  const auto create = [&] { return Descriptor(::mkstemp((draft = path + ".XXXXXX").data())); };
  Descriptor file = create();
  if (!file && errno == ENOENT && make_parent(path)) file = create();
  if (!file) return false;
  if (::fchmod(file.get(), mode) == 0 && write_all(file.get(), bytes) &&
      ::rename(draft.c_str(), path.c_str()) == 0) {
    return true;
  }
  const int cause = errno;
  ::unlink(draft.c_str());
  errno = cause;
  return false;
}

bool make_private_directories(const std::string& path) {
  const auto make = [&] { return ::mkdir(path.c_str(), 0700) == 0 || errno == EEXIST; };
  return make() || (errno == ENOENT && make_parent(path) && make());
}

Descriptor open_private(const std::string& path, int flags) {
  const auto open = [&] { return ::open(path.c_str(), flags | O_CLOEXEC | O_NONBLOCK, 0600); };
  int fd = open();
  if (fd < 0 && errno == ENOENT && (flags & O_CREAT) != 0 && make_parent(path)) fd = open();
  return Descriptor(fd);
}

bool lock(const Descriptor& file, Deadline deadline) {
  return take_lock(file, LOCK_EX, deadline);
}

bool lock_shared(const Descriptor& file, Deadline deadline) {
  return take_lock(file, LOCK_SH, deadline);
}

std::optional<std::vector<std::string>> list_directory(const std::string& path, size_t limit) {
  const std::unique_ptr<DIR, int (*)(DIR*)> folder(::opendir(path.c_str()), ::closedir);
  if (!folder) return std::nullopt;
  std::vector<std::string> names;
  while (const dirent* entry = ::readdir(folder.get())) {
    const std::string_view name = entry->d_name;
    if (name == "." || name == "..") continue;
    if (names.size() == limit) return std::nullopt;
    names.emplace_back(name);
  }
  std::ranges::sort(names);
  return names;
}

std::string real_path(const std::string& path) {
  std::error_code error;
  std::string real = std::filesystem::weakly_canonical(path, error);
  if (error) real = std::filesystem::path(path).lexically_normal();
  if (real.size() > 1 && real.ends_with('/')) real.pop_back();
  return real;
}

std::string real_place(const std::string& path) {
  const std::string_view name = base_name(path);
  if (name.empty() || name == "." || name == "..") return real_path(path);
  return join_path(real_path(parent_of(path)), name);
}

std::string last_error() {
  return std::strerror(errno);
}

}  // namespace os
