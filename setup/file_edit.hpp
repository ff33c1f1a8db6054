#pragma once

#include <optional>
#include <string>

namespace setup {

struct FileEdit {
  std::string path;
  std::string subject;                // What it is about, for the user; empty if it goes unsaid.
  std::optional<std::string> before;  // Nothing for a file that is missing.
  std::optional<std::string> after;
  bool back_up = false;
  bool drop_backup = false;  // The file becomes what its backup holds.

  bool changes() const { return before != after; }
};

std::string backup_path(const std::string& path);

// Atomic. It keeps the file's mode, and writes through a symbolic link. Throws std::runtime_error.
void apply(const FileEdit& edit);

}  // namespace setup
