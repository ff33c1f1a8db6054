#pragma once

#include <functional>
#include <string>

#include "browser/memory/flow.hpp"

// The latest runs, kept in the state folder so that a later command can promote one. A run is kept
// as the flow it would become, so no typed value is on disk.
namespace browser {

// Replaces the run `id`, or with none adds one. Gives the id; empty if it could not be kept.
std::string keep_run(const SavedFlow& flow, Status status, std::string id);

// The run with this id or, with none, the latest that `on_site` accepts the address of. Throws
// Failure unless it ended `done`. A run of `act` steps alone has no goal, and is given one.
SavedFlow finished_run(const std::string& id, const std::string& unstated_goal,
                       const std::function<bool(const std::string&)>& on_site);

}  // namespace browser
