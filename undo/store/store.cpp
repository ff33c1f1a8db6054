#include "undo/store/store.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <system_error>

#include "os/path.hpp"

namespace undo {

std::string store_folder(const std::string& state_directory) {
  return state_directory + "/checkpoints/v" + std::to_string(kFormat);
}

void throw_errno(const std::string& what) {
  throw std::system_error(errno, std::generic_category(), what);
}

void remove_tree(const std::string& path) {
  std::error_code ignored;
  std::filesystem::remove_all(path, ignored);
}

Store::Store(const Settings& settings, os::Deadline deadline, Access access)
    : settings_(settings),
      state_directory_(os::real_path(settings.state_directory)),
      folder_(store_folder(state_directory_)),
      project_(os::real_path(settings.project)) {
  if (access == Access::looking) return;
  lock_ = os::open_private(path_of("lock"), O_RDWR | O_CREAT);
  if (!lock_) throw_errno(folder_);
  // With nobody else here, whatever is in tmp/ was left by a process that was killed.
  const bool alone = os::lock(lock_, access == Access::alone ? deadline : os::Deadline());
  if (alone) {
    for (const std::string& name : list("tmp")) remove_tree(path_of("tmp/" + name));
  }
  if (access == Access::alone ? !alone : !os::lock_shared(lock_, deadline)) {
    errno = EBUSY;
    throw_errno(folder_);
  }
}

Store::~Store() {
  for (const std::string& folder : scratch_) remove_tree(folder);
  if (unrecorded_bytes_ > 0) ledger();
}

std::string Store::path_of(std::string_view name) const {
  return os::join_path(folder_, name);
}

std::optional<std::string> Store::read(std::string_view name) const {
  return os::read_file(path_of(name), SIZE_MAX / 2);
}

std::vector<std::string> Store::list(std::string_view folder) const {
  return os::list_directory(path_of(folder), SIZE_MAX).value_or(std::vector<std::string>());
}

bool Store::write(std::string_view name, std::string_view bytes) {
  // Two containers that share a home may both have a process of this number.
  const std::string draft =
      path_of("tmp/" + std::to_string(::getpid()) + '.' + std::to_string(time_now()));
  const std::string path = path_of(name);
  const auto rename = [&] { return ::rename(draft.c_str(), path.c_str()) == 0; };
  const auto make_folder = [&] {
    unrecorded_bytes_ += disk_size(1);
    return os::make_private_directories(os::parent_of(path));
  };
  const os::Descriptor file = os::open_private(draft, O_WRONLY | O_CREAT | O_EXCL);
  if (!file) return false;
  if (os::write_all(file.get(), bytes) &&
      (rename() || (errno == ENOENT && make_folder() && rename()))) {
    unrecorded_bytes_ += disk_size(static_cast<int64_t>(bytes.size()));
    return true;
  }
  const int cause = errno;
  ::unlink(draft.c_str());
  errno = cause;
  return false;
}

std::string Store::scratch_folder() {
  std::string folder = path_of("tmp/XXXXXX");
  if (!os::make_private_directories(path_of("tmp")) || ::mkdtemp(folder.data()) == nullptr)
    throw_errno(folder_);
  return scratch_.emplace_back(folder);
}

// Rewritten in place, which needs no new block on a full disk.
template <typename Change>
Ledger Store::update_ledger(Change change) {
  const os::Descriptor file = os::open_private(path_of("ledger"), O_RDWR | O_CREAT);
  Ledger ledger;
  os::lock(file, os::Clock::now() + std::chrono::seconds(1));
  if (::pread(file.get(), &ledger, sizeof ledger, 0) != sizeof ledger) ledger = {};
  ledger.bytes += unrecorded_bytes_;
  change(ledger);
  if (::pwrite(file.get(), &ledger, sizeof ledger, 0) == sizeof ledger) unrecorded_bytes_ = 0;
  return ledger;
}

Ledger Store::ledger() {
  return update_ledger([](Ledger&) {});
}

int64_t Store::next_number() {
  const auto advance = [&](Ledger& ledger) {
    // A ledger that was lost must not give a number out twice.
    if (ledger.last_number == 0) {
      for (const char* folder : {"calls", "open"}) {
        for (const std::string& name : list(folder))
          ledger.last_number = std::max<int64_t>(ledger.last_number, std::atoll(name.c_str()));
      }
    }
    ++ledger.last_number;
  };
  return update_ledger(advance).last_number;
}

void Store::set_counted(int64_t bytes) {
  update_ledger([&](Ledger& ledger) { ledger = {ledger.last_number, bytes, time_now()}; });
}

os::Descriptor Store::lock_calls(os::Deadline deadline) const {
  os::Descriptor folder(::open(path_of("open").c_str(), O_RDONLY | O_CLOEXEC));
  os::lock(folder, deadline);
  return folder;
}

}  // namespace undo
