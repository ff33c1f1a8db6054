#pragma once

#include <string>
#include <system_error>
#include <vector>

#include "agents/claude/setup/files.hpp"
#include "setup/file_edit.hpp"

// Every edit is worked out before the first is written, so a file that does not parse leaves all of
// them as they were. These throw std::runtime_error.
namespace setup {

namespace claude = agents::claude;

struct Installation {
  claude::Scope scope = claude::Scope::user;
  std::string project;
  std::string program;
  bool observe = false;
  bool browser = true;

  // Where one of these is empty, the setting is left alone.
  std::string approvals;
  std::vector<std::string> trust;  // Is added to what the user trusts already.
  std::string mode;
  bool sandbox = false;
};

std::vector<FileEdit> plan_install(const Installation& wanted);
// Only what `wanted` changes in the guard's own configuration, which all agents share.
std::vector<FileEdit> plan_shared_settings(const Installation& wanted);
std::vector<FileEdit> plan_uninstall(claude::Scope scope, const std::string& project);

// Points `programs_link` at the folder of `program`, and returns what went wrong.
std::error_code link_programs(const std::string& program);

}  // namespace setup
