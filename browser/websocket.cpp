#include "browser/websocket.hpp"

#include <arpa/inet.h>
#include <fcntl.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <deque>
#include <websocketpp/client.hpp>
#include <websocketpp/config/core_client.hpp>

#include "browser/failure.hpp"

namespace browser {
namespace {

// The library does the handshake and the frames; the bytes go through our own socket.
class WebSocket : public Channel {
 public:
  WebSocket(os::Descriptor socket, const std::string& address) : socket_(std::move(socket)) {
    client_.clear_access_channels(websocketpp::log::alevel::all);
    client_.clear_error_channels(websocketpp::log::elevel::all);
    std::error_code error;
    connection_ = client_.get_connection(address, error);
    if (error) throw Failure(address + " is no WebSocket address");
    connection_->set_write_handler([this](const auto&, const char* bytes, size_t size) {
      if (!os::write_all(socket_.get(), {bytes, size})) ended_ = true;
      return std::error_code();
    });
    connection_->set_message_handler([this](const auto&, const Client::message_ptr& message) {
      inbox_.push_back(message->get_payload());
    });
    client_.connect(connection_);
  }

  void send(std::string_view message) override {
    if (connection_->send(std::string(message), websocketpp::frame::opcode::text)) ended_ = true;
  }

  std::optional<std::string> receive(os::Deadline deadline) override {
    while (inbox_.empty()) {
      if (!read(deadline)) return std::nullopt;
    }
    std::string message = std::move(inbox_.front());
    inbox_.pop_front();
    return message;
  }

  bool closed() const override { return ended_ || connection_->get_state() > State::open; }
  bool is_open() const { return connection_->get_state() == State::open; }

  bool read(os::Deadline deadline) {
    if (closed() || !has_input(socket_.get(), deadline)) return false;
    std::array<char, 65536> bytes;
    const ssize_t count = ::read(socket_.get(), bytes.data(), bytes.size());
    if (count > 0) connection_->read_all(bytes.data(), static_cast<size_t>(count));
    if (count == 0 || (count < 0 && errno != EINTR)) ended_ = true;
    return !ended_;
  }

 private:
  using Client = websocketpp::client<websocketpp::config::core_client>;
  using State = websocketpp::session::state::value;

  os::Descriptor socket_;
  Client client_;
  Client::connection_ptr connection_;
  std::deque<std::string> inbox_;
  bool ended_ = false;
};

}  // namespace

std::unique_ptr<Channel> open_websocket(uint16_t port, const std::string& path,
                                        const std::function<void()>& while_waiting) {
  const std::string place = "127.0.0.1:" + std::to_string(port);
  sockaddr_in address{};
  address.sin_family = AF_INET;
  address.sin_port = htons(port);
  address.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
  os::Descriptor socket(::socket(AF_INET, SOCK_STREAM, 0));
  const int on = 1;
  if (!socket || ::fcntl(socket.get(), F_SETFD, FD_CLOEXEC) != 0 ||
      ::setsockopt(socket.get(), IPPROTO_TCP, TCP_NODELAY, &on, sizeof on) != 0 ||
      ::connect(socket.get(), reinterpret_cast<const sockaddr*>(&address), sizeof address) != 0) {
    throw Failure("no browser listens at " + place + ": " + os::last_error());
  }
  auto channel = std::make_unique<WebSocket>(std::move(socket), "ws://" + place + path);
  const os::Deadline deadline = os::Clock::now() + std::chrono::minutes(1);
  while (!channel->is_open()) {
    if (channel->closed() || os::Clock::now() > deadline) {
      throw Failure("the browser at " + place + " did not accept the connection");
    }
    while_waiting();
    channel->read(os::Clock::now() + std::chrono::milliseconds(50));
  }
  return channel;
}

}  // namespace browser
