// What each event adds to the session's memory.
#pragma once

#include <functional>

#include "hook/pipeline.hpp"

namespace hook {

// Fills in `forgot`, `prompted` and `advance`. `foresee` predicts the call of a result.
Outcome note_event(const policy::Event& event, const Surroundings& around,
                   const std::function<effects::Plan()>& foresee);
// For a call that was not denied.
void note_call(const policy::Event& event, const Outcome& outcome, const Surroundings& around);
// False if the nudge could not be counted, and so must not be given.
bool note_nudge(const policy::Event& event, const policy::Decision& decision,
                const Surroundings& around);

}  // namespace hook
