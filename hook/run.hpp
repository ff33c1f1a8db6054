#pragma once

#include "agents/agent.hpp"

namespace hook {

// `doctor` tries the hook under this session, which is nobody's real work.
inline constexpr std::string_view kSampleSession = "doctor";

// Reads one event from standard input and answers it. Returns the exit status: 0, or 1 if the event
// is unreadable. Never 2, which would discard a prompt or loop a stop.
// Without `agent`, the event itself tells who sent it.
int run(const agents::Agent* agent, bool observe);

}  // namespace hook
