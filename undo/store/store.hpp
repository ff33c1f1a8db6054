#pragma once

#include <deque>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "os/file.hpp"
#include "undo/store/settings.hpp"
#include "undo/store/state.hpp"

// One folder holds the checkpoints of every project; docs/undo.md lists what is in it.
//
// Each file is written in tmp/ and renamed, after everything that it refers to, so a kill leaves
// either a whole file or none. Writers share a lock and never wait for each other. Only removing
// needs the lock for itself.
namespace undo {

std::string store_folder(const std::string& state_directory);

// The folder itself is named for the version of the format, so versions never meet.
inline constexpr int kFormat = 1;

struct Ledger {
  int64_t last_number = 0;
  int64_t bytes = 0;  // As last counted, plus what has been written since.
  Time counted = 0;
};

class Store {
 public:
  enum class Access { looking, shared, alone };  // Looking makes no folder and takes no lock.

  // Throws std::system_error if the folder cannot be made, or is still busy at the deadline.
  Store(const Settings& settings, os::Deadline deadline, Access access = Access::shared);
  Store(const Store&) = delete;
  Store& operator=(const Store&) = delete;
  ~Store();

  const Settings& settings() const { return settings_; }
  const std::string& project() const { return project_; }  // With links resolved.
  const std::string& state_directory() const { return state_directory_; }

  // Names are relative to the store. A failure leaves its cause in errno.
  std::string path_of(std::string_view name) const;
  std::optional<std::string> read(std::string_view name) const;
  std::vector<std::string> list(std::string_view folder) const;
  bool write(std::string_view name, std::string_view bytes);

  // A new folder, removed with this object or, after a kill, by the next one.
  std::string scratch_folder();

  // Calls are numbered across projects, so a number finds its call from anywhere.
  int64_t next_number();
  Ledger ledger();
  void set_counted(int64_t bytes);

  // Held while a call's files are replaced, since two hooks may both be ending it.
  os::Descriptor lock_calls(os::Deadline deadline) const;

  // Keeps text alive, with a NUL after it, for as long as this object.
  std::string_view keep(std::string text) { return kept_.emplace_back(std::move(text)); }

 private:
  template <typename Change>
  Ledger update_ledger(Change change);

  const Settings& settings_;
  std::string state_directory_;
  std::string folder_;
  std::string project_;
  os::Descriptor lock_;
  int64_t unrecorded_bytes_ = 0;
  std::vector<std::string> scratch_;
  std::deque<std::string> kept_;
};

// What a file of this size takes up on a disk.
constexpr int64_t disk_size(int64_t size) {
  constexpr int64_t kBlock = 4096;
  return (size + kBlock - 1) / kBlock * kBlock;
}

[[noreturn]] void throw_errno(const std::string& what);
void remove_tree(const std::string& path);

}  // namespace undo
