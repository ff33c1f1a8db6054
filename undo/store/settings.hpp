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
  bool drops_old = true;

  // What one checkpoint may hold. The rest of the store is for its lists of files.
  int64_t room() const { return max_bytes / 10 * 9; }
};

// What the name of a file or folder says about it. A name never counts against what git tracks.
enum class Name {
  ordinary,
  regenerable,  // Tools make it again by themselves: node_modules.
  output,       // Like output, if git ignores it: app.log, or build if a tool has marked it.
  precious      // Never output, even inside an output folder: .env.
};

struct Settings {
  Limits limits;
  std::string state_directory;
  std::string home;
  std::string project;
  Name (*classify)(std::string_view name) = [](std::string_view) { return Name::ordinary; };
  bool (*is_tool_output)(const std::string& folder) = [](const std::string&) { return false; };
  std::chrono::milliseconds budget{3000};  // For what one hook saves.
};

}  // namespace undo
