#include <unistd.h>

#include <csignal>
#include <cstdlib>
#include <string_view>

#include "jev/relay/server.hpp"
#include "jev/relay/transport.hpp"
#include "os/file.hpp"

namespace {

bool answer_once() {
  const auto message = os::read_all(STDIN_FILENO, jev::kMaxMessageBytes);
  const auto request = jev::decode_request(message.value_or(""));
  return request && os::write_all(STDOUT_FILENO, jev::encode(jev::Transport().send(*request)));
}

}  // namespace

int main(int argc, char** argv) {
  std::signal(SIGPIPE, SIG_IGN);
  const std::string_view mode = argc > 1 ? argv[1] : "";
  if (mode == "--once" && argc == 2) return answer_once() ? 0 : 1;
  if (mode == "--serve" && argc >= 3 && argc <= 5) {  // SOCKET [IDLE_SECONDS [SOCKET_STAMP]]
    const auto idle_life = argc > 3 ? std::chrono::seconds(std::atoi(argv[3])) : jev::kIdleLife;
    if (argc == 5) jev::serve(argv[2], idle_life, argv[4]);
    return jev::serve_in_background(argv[2], idle_life) ? 0 : 1;
  }
  os::write_all(STDERR_FILENO,
                "jev-autopilot-relay carries requests for jev-autopilot, which starts it.\n");
  return 1;
}
