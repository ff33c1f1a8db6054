#pragma once

#include <chrono>
#include <cstdint>
#include <string>
#include <string_view>

namespace undo {

inline constexpr int64_t kMegabyte = int64_t{1} << 20;

// The `undo:` key of the configuration.
struct Limits {
  bool enabled = true;
  int64_t max_bytes = 2048 * kMegabyte;
  int64_t max_file_bytes = 100 * kMegabyte;
  std::chrono::days max_age{14};
  bool databases = true;  // Those in a server. A SQLite file is saved in any case.
  int64_t max_database_bytes = 500 * kMegabyte;
  bool drops_old = true;

  // What one checkpoint may hold. The rest of the store is for its lists of files.
  int64_t room() const { return max_bytes / 10 * 9; }
};

struct Settings {
  Limits limits;
  std::string state_directory;
  std::string home;
  std::string project;
  std::chrono::milliseconds budget{3000};  // For the files that one hook saves.
  std::chrono::milliseconds database_budget{5000};
};

}  // namespace undo
