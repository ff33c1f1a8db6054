#pragma once

namespace hook {

// Reads one event from standard input and answers it. Returns the exit status: 0, or 1 if the event
// is unreadable. Never 2, which would discard a prompt or loop a stop.
int run(bool observe);

}  // namespace hook
