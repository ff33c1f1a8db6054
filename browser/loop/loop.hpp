#pragma once

#include "browser/loop/actor.hpp"

namespace browser {

// One snapshot, one decision and one action a round, from the actor's current snapshot until the
// task ends. Each round is reported on one line and logged with its scores.
Ending pursue_goal(Actor& actor);

}  // namespace browser
