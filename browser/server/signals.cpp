#include "browser/server/signals.hpp"

#include <csignal>
#include <initializer_list>

namespace browser {
namespace {

volatile std::sig_atomic_t last_signal = 0;

}  // namespace

void catch_signals() {
  std::signal(SIGPIPE, SIG_IGN);
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
    std::signal(signal, [](int number) { last_signal = number; });
  }
}

int caught_signal() {
  return last_signal;
}

}  // namespace browser
