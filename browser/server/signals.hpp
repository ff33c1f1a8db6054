#pragma once

namespace browser {

// From now on SIGINT, SIGTERM and SIGHUP only set a flag, so that browsers are closed in order and
// their profiles saved. SIGPIPE is ignored.
void catch_signals();

// The signal that was caught, or 0.
int caught_signal();

}  // namespace browser
