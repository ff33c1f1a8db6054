// What each event adds to the session's memory.
#pragma once

#include "hook/pipeline.hpp"

namespace hook {

// False if something that the guard needs later was not kept.
bool note_event(const policy::Event& event, const Surroundings& around);
// For a call that was not denied.
void note_call(const policy::Event& event, const Outcome& outcome, const Surroundings& around);
// False if the nudge could not be counted, and so must not be given.
bool note_nudge(const policy::Event& event, const Surroundings& around);

}  // namespace hook
