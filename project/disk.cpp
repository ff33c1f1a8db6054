#include "project/disk.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>

#include "os/environment.hpp"
#include "os/file.hpp"

namespace project {
namespace {

constexpr size_t kMostNames = 50'000;
constexpr size_t kLargestDefinition = size_t{1} << 20;

uint64_t stamp_of(const struct stat& status) {
#ifdef __APPLE__
  const timespec& written = status.st_mtimespec;
#else
  const timespec& written = status.st_mtim;
#endif
  return (static_cast<uint64_t>(written.tv_sec) * 1'000'000'000 +
          static_cast<uint64_t>(written.tv_nsec)) ^
         (static_cast<uint64_t>(status.st_size) << 40);
}

}  // namespace

Entry Disk::entry(const std::string& path) {
  struct stat status {};
  if (lstat(path.c_str(), &status) != 0) {
    return {errno == ENOENT || errno == ENOTDIR || errno == ENAMETOOLONG ? Entry::Kind::missing
                                                                         : Entry::Kind::other};
  }
  if (S_ISREG(status.st_mode)) {
    return {.kind = Entry::Kind::file,
            .executable = (status.st_mode & S_IXUSR) != 0,
            .stamp = stamp_of(status)};
  }
  if (S_ISDIR(status.st_mode)) return {Entry::Kind::directory};
  if (!S_ISLNK(status.st_mode)) return {Entry::Kind::other};
  std::error_code error;
  std::string target = std::filesystem::read_symlink(path, error);
  return error ? Entry{Entry::Kind::other} : Entry{Entry::Kind::link, std::move(target)};
}

std::optional<std::vector<std::string>> Disk::children(const std::string& folder) {
  auto names = os::list_directory(folder, kMostNames);
  if (!names && errno == EACCES) names.emplace();  // The command will see no more than we do.
  return names;
}

std::optional<std::string> Disk::contents(const std::string& path) {
  return os::read_file(path, kLargestDefinition);
}

std::string Disk::variable(const std::string& name) {
  return std::string(os::variable(name.c_str()));
}

std::string Disk::first_bytes(const std::string& path) {
  const os::Descriptor file(::open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK));
  std::string bytes(16, '\0');
  bytes.resize(std::max<ssize_t>(::pread(file.get(), bytes.data(), bytes.size(), 0), 0));
  return bytes;
}

Disk& real_disk() {
  static Disk disk;
  return disk;
}

}  // namespace project
