#pragma once

#include "browser/loop/actor.hpp"
#include "browser/memory/flow.hpp"

namespace browser {

// Takes the flow's steps without Jev, each only on the page where it was learned and after finding
// its target, and stops at the first that no longer matches. Unless it gives an ending, the loop
// comes next: to carry on from there, or just to verify the end state. `Progress::diverged` says
// which.
std::optional<Ending> replay_flow(const SavedFlow& flow, Actor& actor);

}  // namespace browser
