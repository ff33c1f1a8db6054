#pragma once

#include <functional>
#include <string>

#include "browser/memory/flow.hpp"

// The latest runs, kept in the state folder so that a later command can promote one. A run is kept
// as the flow it would become, so no typed value is on disk.
namespace browser {

// The run's id; empty if it could not be kept.
std::string keep_run(const SavedFlow& flow, Status status);

// The run with this id or, with none, the latest that `on_site` accepts the address of. Throws
// Failure unless it ended `done`.
SavedFlow finished_run(const std::string& id,
                       const std::function<bool(const std::string&)>& on_site);

}  // namespace browser
