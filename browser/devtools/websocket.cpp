#include "browser/devtools/websocket.hpp"

#include <fcntl.h>

// Before Boost, whose version 1.74 forgets it.
#include <utility>

// The rest of Beast is not needed, and slow to compile.
#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/websocket/stream.hpp>

#include "browser/failure.hpp"

namespace browser {
namespace {

constexpr size_t kLongestMessage = size_t{256} << 20;

// Beast gives a deadline only to asynchronous calls, so one read stays pending between receives.
class WebSocket : public Channel {
 public:
  WebSocket(uint16_t port, const std::string& path, const std::function<void()>& while_waiting) {
    const std::string place = "127.0.0.1:" + std::to_string(port);
    boost::asio::ip::tcp::socket& socket = stream_.next_layer();
    Error error;
    socket.connect({boost::asio::ip::address_v4::loopback(), port}, error);
    if (!error) socket.set_option(boost::asio::ip::tcp::no_delay(true), error);
    if (error) throw Failure("no browser listens at " + place + ": " + error.message());
    ::fcntl(socket.native_handle(), F_SETFD, FD_CLOEXEC);
    stream_.read_message_max(kLongestMessage);
    stream_.auto_fragment(false);  // Chrome does not join fragments.

    bool accepting = true;
    stream_.async_handshake(place, path, Completion{accepting, ended_});
    const os::Deadline deadline = os::Clock::now() + std::chrono::minutes(1);
    while (accepting && os::Clock::now() < deadline) {
      while_waiting();
      wait_while(accepting, os::Clock::now() + std::chrono::milliseconds(50));
    }
    if (accepting || ended_)
      throw Failure("the browser at " + place + " did not accept the connection");
  }

  void send(std::string_view message) override {
    if (ended_) return;
    bool writing = true;
    stream_.async_write(boost::asio::buffer(message.data(), message.size()),
                        Completion{writing, ended_});
    while (writing && run_one()) {
    }
  }

  std::optional<std::string> receive(os::Deadline deadline) override {
    if (!std::exchange(expecting_, true) && !ended_) {
      reading_ = true;
      stream_.async_read(inbox_, Completion{reading_, ended_});
    }
    wait_while(reading_, deadline);
    if (reading_ || ended_) return std::nullopt;
    std::string message(static_cast<const char*>(inbox_.data().data()), inbox_.size());
    inbox_.clear();
    expecting_ = false;
    return message;
  }

  bool closed() const override { return ended_; }

 private:
  using Error = boost::system::error_code;

  struct Completion {
    bool& pending;
    bool& failed;

    void operator()(const Error& error, size_t /*bytes*/ = 0) const {
      pending = false;
      failed = failed || error;
    }
  };

  bool run_one() {
    events_.restart();
    return events_.run_one() > 0;
  }

  // A deadline in the past still takes what has arrived.
  void wait_while(const bool& pending, os::Deadline deadline) {
    events_.restart();
    events_.poll();
    while (pending && events_.run_one_until(deadline) > 0) {
    }
  }

  boost::asio::io_context events_;
  boost::beast::flat_buffer inbox_;
  boost::beast::websocket::stream<boost::asio::ip::tcp::socket, false> stream_{events_};
  bool expecting_ = false;  // A read was started whose message has not been handed out.
  bool reading_ = false;
  bool ended_ = false;
};

}  // namespace

std::unique_ptr<Channel> open_websocket(uint16_t port, const std::string& path,
                                        const std::function<void()>& while_waiting) {
  return std::make_unique<WebSocket>(port, path, while_waiting);
}

}  // namespace browser
