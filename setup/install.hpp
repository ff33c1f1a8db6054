#pragma once

#include <optional>
#include <string>
#include <system_error>
#include <vector>

#include "agents/claude/setup/files.hpp"

// Every edit is worked out before the first is written, so a file that does not parse leaves all of
// them as they were. These throw std::runtime_error.
namespace setup {

namespace claude = agents::claude;

struct FileEdit {
  std::string path;
  std::string subject;                // What it is about, for the user.
  std::optional<std::string> before;  // Nothing for a file that is missing.
  std::optional<std::string> after;
  bool back_up = false;
  bool drop_backup = false;  // The file becomes what its backup holds.

  bool changes() const { return before != after; }
};

struct Installation {
  claude::Scope scope = claude::Scope::user;
  std::string project;
  std::string program;
  bool observe = false;
  bool browser = true;
  std::string approvals;  // Empty leaves the user's configuration alone.
};

std::vector<FileEdit> plan_install(const Installation& wanted);
std::vector<FileEdit> plan_uninstall(claude::Scope scope, const std::string& project);

// Points `programs_link` at the folder of `program`, and returns what went wrong.
std::error_code link_programs(const std::string& program);

std::string backup_path(const std::string& path);

// Atomic. It keeps the file's mode, and writes through a symbolic link.
void apply(const FileEdit& edit);

}  // namespace setup
