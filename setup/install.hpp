// Every edit is worked out before the first is written, so a file that does not parse leaves all of
// them as they were. These throw std::runtime_error.
#pragma once

#include <system_error>
#include <vector>

#include "agents/registration/registration.hpp"
#include "setup/file_edit.hpp"

namespace setup {

// What `install` changes in the guard's own configuration, which all agents share. Where one of
// these is empty, the setting is left alone.
struct OwnSettings {
  std::string approvals;
  std::vector<std::string> trust;  // Is added to what the user trusts already.
};

std::vector<FileEdit> plan_install(const agents::Registration& agent,
                                   const agents::Installation& wanted, const OwnSettings& own);
std::vector<FileEdit> plan_uninstall(const agents::Registration& agent,
                                     const agents::Installation& installed);

// After an uninstall's edits were applied: removes the folders that `install` made, if they are
// empty.
void remove_made_folders(const std::vector<FileEdit>& edits);

// Points `programs_link` at the folder of `program`, and returns what went wrong.
std::error_code link_programs(const std::string& program);

}  // namespace setup
