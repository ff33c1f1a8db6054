#include "browser/devtools/channel.hpp"

#include <poll.h>
#include <unistd.h>

#include <array>
#include <cerrno>

namespace browser {

bool has_input(int fd, os::Deadline deadline) {
  pollfd watched{fd, POLLIN, 0};
  return ::poll(&watched, 1, 0) > 0 || os::wait_for(fd, POLLIN, deadline);
}

void DelimitedChannel::send(std::string_view message) {
  if (!os::write_all(output_, std::string(message) + delimiter_)) closed_ = true;
}

std::optional<std::string> DelimitedChannel::receive(os::Deadline deadline) {
  for (;;) {
    if (const size_t end = buffer_.find(delimiter_, searched_); end != std::string::npos) {
      std::string message = buffer_.substr(start_, end - start_);
      start_ = searched_ = end + 1;
      return message;
    }
    buffer_.erase(0, std::exchange(start_, 0));
    searched_ = buffer_.size();
    if (overflowed()) closed_ = true;
    if (closed_ || !has_input(input_, deadline)) return std::nullopt;
    std::array<char, 65536> bytes;
    const ssize_t count = ::read(input_, bytes.data(), bytes.size());
    if (count > 0) buffer_.append(bytes.data(), static_cast<size_t>(count));
    if (count == 0 || (count < 0 && errno != EINTR && errno != EAGAIN)) closed_ = true;
  }
}

}  // namespace browser
