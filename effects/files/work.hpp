#pragma once

#include <optional>

#include "effects/files/forecast.hpp"

namespace effects {

// The part of `change` that is someone's work; nothing if a commit, a build or the agent can make
// all of it again. A folder is looked into, and the result counts the files that are work.
std::optional<Change> work_in(Forecast& forecast, Change change);

}  // namespace effects
