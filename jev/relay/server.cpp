#include "jev/relay/server.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

#include <atomic>
#include <thread>

#include "jev/relay/transport.hpp"
#include "os/environment.hpp"
#include "os/file.hpp"
#include "os/process.hpp"
#include "os/socket.hpp"

namespace jev {
namespace {

using namespace std::chrono_literals;

constexpr auto kCheckInterval = 1s;
constexpr int kMostClients = 256;
constexpr int kListener = STDIN_FILENO;

class Server {
 public:
  Server(os::Descriptor listener, std::string socket_path, std::string socket_stamp)
      : listener_(std::move(listener)),
        socket_path_(std::move(socket_path)),
        socket_stamp_(std::move(socket_stamp)) {}

  void run(std::chrono::seconds idle_life) {
    for (auto last_used = os::Clock::now(); wanted() && os::Clock::now() < last_used + idle_life;) {
      if (!os::wait_for(listener_.get(), POLLIN, os::Clock::now() + kCheckInterval)) continue;
      os::Descriptor client(::accept(listener_.get(), nullptr, nullptr));
      if (!client || clients_ >= kMostClients) continue;
      last_used = os::Clock::now();
      ++clients_;
      std::thread([this, connection = std::move(client)] {
        answer(connection);
        --clients_;
      }).detach();
    }
    give_up_socket();
    listener_ = os::Descriptor();
    while (clients_ > 0) std::this_thread::sleep_for(20ms);
  }

 private:
  bool owns_socket() const { return file_stamp(socket_path_) == socket_stamp_; }
  bool wanted() const { return owns_socket() && file_stamp(program_) == program_stamp_; }
  void give_up_socket() const {
    if (owns_socket()) ::unlink(socket_path_.c_str());
  }

  // A client that gets no response makes a one-shot call, and starts a new relay next time.
  void answer(const os::Descriptor& client) {
    const auto message = os::read_all(client.get(), kMaxMessageBytes, os::Clock::now() + 5s);
    const auto request = decode_request(message.value_or(""));
    if (!request) return;
    if (request->relay_stamp != program_stamp_) return give_up_socket();
    os::write_all(client.get(), kReceipt);
    const std::string response = encode(transport_.send(*request));
    os::send_and_finish(client, response, os::Clock::now() + 5s);
  }

  os::Descriptor listener_;
  std::string socket_path_;
  std::string socket_stamp_;
  std::string program_ = os::executable_path();
  std::string program_stamp_ = file_stamp(program_);
  Transport transport_;
  std::atomic<int> clients_ = 0;
};

// An agent waits for a hook's pipes to close, so none may stay open here.
void drop_inherited_descriptors() {
  const int null = ::open("/dev/null", O_RDWR);
  for (int fd = 0; fd <= STDERR_FILENO; ++fd) ::dup2(null, fd);
  for (int fd = STDERR_FILENO + 1; fd < 1024; ++fd) ::close(fd);
}

}  // namespace

bool serve_in_background(const std::string& socket_path, std::chrono::seconds idle_life) {
  drop_inherited_descriptors();
  ::umask(0077);
  os::Descriptor turn = os::open_private(socket_path + ".lock", O_RDWR | O_CREAT);
  if (!turn || !os::lock(turn, os::Clock::now() + 2s)) return false;
  if (os::connect_to(socket_path)) return true;
  ::unlink(socket_path.c_str());
  const os::Descriptor listener = os::listen_at(socket_path);
  const std::string stamp = file_stamp(socket_path);
  turn = os::Descriptor();
  if (!listener) return false;
  const std::string program = os::executable_path();
  const std::vector<std::string> arguments{program, "--serve", socket_path,
                                           std::to_string(idle_life.count()), stamp};
  if (const pid_t child = ::fork(); child != 0) return child > 0;
  // The child starts the program afresh. On macOS, the system frameworks that libcurl calls for
  // proxies, names and certificates may crash between fork and exec (fork(2), CAVEATS). Calling
  // curl_global_init before the fork would cover only the first of those.
  if (::setsid() >= 0 && ::chdir("/") == 0 && ::dup2(listener.get(), kListener) == kListener)
    os::become(program, arguments);
  ::_exit(1);
}

void serve(const std::string& socket_path, std::chrono::seconds idle_life,
           const std::string& socket_stamp) {
  if (curl_global_init(CURL_GLOBAL_DEFAULT) == CURLE_OK)
    Server(os::Descriptor(kListener), socket_path, socket_stamp).run(idle_life);
  ::_exit(0);
}

}  // namespace jev
