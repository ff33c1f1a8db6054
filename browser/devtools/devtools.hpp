#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>

#include "browser/devtools/channel.hpp"
#include "text/json.hpp"

namespace browser {

struct DevtoolsCommand {
  std::string method;
  Json params = Json::object();
  std::string session;  // Empty for the browser itself.
};

struct DevtoolsEvent {
  std::string_view method;
  const Json& params;
  const std::string& session;
};

// The Chrome DevTools Protocol, on one thread: events are delivered while a caller waits. A
// listener may therefore `post`, but never wait.
class Devtools {
 public:
  using Ticket = long long;

  struct Reply {
    Json result;
    std::string error;
  };

  Devtools(Channel& channel, std::function<void(const DevtoolsEvent&)> listener)
      : channel_(channel), listener_(std::move(listener)) {}

  void post(const DevtoolsCommand& command);  // The reply is dropped.
  // The reply goes to `receiver`, which like a listener may not wait.
  void post(const DevtoolsCommand& command, std::function<void(const Reply&)> receiver);
  Ticket send(const DevtoolsCommand& command);
  std::optional<Reply> take(Ticket ticket);

  // These wait, and throw BrowserLost when the browser is silent. `call` throws a refusal too.
  Reply await(Ticket ticket);
  Json call(const DevtoolsCommand& command);

  // Delivers what has arrived, waiting a short while at most for the first message. Throws
  // BrowserLost, or whatever the interrupt throws.
  void pump(os::Deadline deadline);

  // Called at each `pump`, to throw when the task is cancelled.
  void set_interrupt(std::function<void()> interrupt) { interrupt_ = std::move(interrupt); }

 private:
  void deliver(std::string_view source);

  Channel& channel_;
  std::function<void(const DevtoolsEvent&)> listener_;
  std::function<void()> interrupt_;
  std::map<Ticket, std::optional<Reply>> awaited_;
  std::map<Ticket, std::function<void(const Reply&)>> receivers_;
  Ticket last_ticket_ = 0;
};

}  // namespace browser
