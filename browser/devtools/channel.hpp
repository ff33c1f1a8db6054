#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "os/file.hpp"

namespace browser {

// Whole messages to and from another process. The owner ignores SIGPIPE.
class Channel {
 public:
  virtual ~Channel() = default;

  virtual void send(std::string_view message) = 0;

  // Nothing at the deadline, or once closed. A deadline in the past still takes what has arrived.
  virtual std::optional<std::string> receive(os::Deadline deadline) = 0;

  virtual bool closed() const = 0;
};

// Whether `fd` has input by the deadline, looking at least once.
bool has_input(int fd, os::Deadline deadline);

// Messages that end in a delimiter: NUL on the DevTools pipe, a newline in MCP. It does not own the
// descriptors, and closes when a message is longer than `limit`.
class DelimitedChannel : public Channel {
 public:
  DelimitedChannel(int input, int output, char delimiter, size_t limit)
      : input_(input), output_(output), delimiter_(delimiter), limit_(limit) {}

  void send(std::string_view message) override;
  std::optional<std::string> receive(os::Deadline deadline) override;
  bool closed() const override { return closed_; }
  bool overflowed() const { return buffer_.size() - start_ > limit_; }

 private:
  int input_;
  int output_;
  char delimiter_;
  size_t limit_;
  std::string buffer_;
  size_t start_ = 0;     // Of the next message.
  size_t searched_ = 0;  // No delimiter lies between `start_` and here.
  bool closed_ = false;
};

}  // namespace browser
