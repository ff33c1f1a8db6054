#include "os/socket.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/socket.h>
#include <sys/un.h>

#include <array>
#include <cerrno>

namespace os {
namespace {

Descriptor closing_on_exec(int fd) {
  if (fd >= 0) ::fcntl(fd, F_SETFD, FD_CLOEXEC);
  return Descriptor(fd);
}

// Non-blocking, so that a listener that has stopped accepting cannot hang the caller.
Descriptor attach(const std::string& path, int (*operation)(int, const sockaddr*, socklen_t)) {
  if (!fits_socket_address(path)) return Descriptor();
  sockaddr_un address{};
  address.sun_family = AF_UNIX;
  path.copy(address.sun_path, path.size());
  Descriptor socket = closing_on_exec(::socket(AF_UNIX, SOCK_STREAM, 0));
  if (!socket || ::fcntl(socket.get(), F_SETFL, O_NONBLOCK) != 0 ||
      operation(socket.get(), reinterpret_cast<const sockaddr*>(&address), sizeof address) != 0) {
    return Descriptor();
  }
  return socket;
}

}  // namespace

std::pair<Descriptor, Descriptor> socket_pair() {
  std::array<int, 2> ends{-1, -1};
  ::socketpair(AF_UNIX, SOCK_STREAM, 0, ends.data());
  return {closing_on_exec(ends[0]), closing_on_exec(ends[1])};
}

bool fits_socket_address(const std::string& path) {
  return path.size() < sizeof(sockaddr_un::sun_path);
}

Descriptor connect_to(const std::string& path) {
  return attach(path, ::connect);
}

Descriptor listen_at(const std::string& path) {
  Descriptor socket = attach(path, ::bind);
  return socket && ::listen(socket.get(), SOMAXCONN) == 0 ? std::move(socket) : Descriptor();
}

bool send_what_fits(const Descriptor& socket, std::string_view& bytes) {
  if (bytes.empty()) return true;
  // Not MSG_DONTWAIT: with that alone, macOS still waits for room in the buffer.
  if (::fcntl(socket.get(), F_SETFL, O_NONBLOCK) != 0) return false;
  const ssize_t sent = ::send(socket.get(), bytes.data(), bytes.size(), MSG_NOSIGNAL);
  if (sent < 0) return errno == EAGAIN || errno == EINTR;
  bytes.remove_prefix(static_cast<size_t>(sent));
  return true;
}

bool send_and_finish(const Descriptor& socket, std::string_view bytes, Deadline deadline) {
  while (!bytes.empty()) {
    if (!send_what_fits(socket, bytes)) return false;
    if (!bytes.empty() && !wait_for(socket.get(), POLLOUT, deadline)) return false;
  }
  return ::shutdown(socket.get(), SHUT_WR) == 0;
}

}  // namespace os
