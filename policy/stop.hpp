#pragma once

#include "policy/decide.hpp"

namespace policy {

// For an event that is a Stop: code's verdict, and the questions if Jev could change it.
Inquiry examine_stop(const Event& event, const Session& session, const Settings& settings);

// Counts a nudge. False if the facts no longer allow one, as when another hook was quicker.
bool record_nudge(Session& session, const Event& event, const Settings& settings);

}  // namespace policy
