#pragma once

#include "undo/capture/capture.hpp"

namespace undo {

// A project that is the home folder, or holds it, is too much to save whole.
bool is_too_wide(const Settings& settings);

// The scope as the file system has it: links followed, a target that does not exist yet replaced by
// the highest folder that would be made for it, and anything in a .git by its repository.
Scope resolved(const Scope& scope);

Request project_request(const std::string& project, Effort effort, os::Deadline deadline);
Request named_request(const Scope& resolved_scope, Effort effort, os::Deadline deadline);

}  // namespace undo
