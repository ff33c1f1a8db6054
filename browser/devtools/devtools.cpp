#include "browser/devtools/devtools.hpp"

#include "browser/failure.hpp"

namespace browser {
namespace {

constexpr std::chrono::seconds kBrowserPatience{20};
constexpr std::chrono::milliseconds kPumpSlice{25};
constexpr int kMessagesPerPump = 200;  // A page that logs without end must not starve deadlines.

}  // namespace

void Devtools::post(const DevtoolsCommand& command) {
  Json message{{"id", ++last_ticket_}, {"method", command.method}, {"params", command.params}};
  if (!command.session.empty()) message["sessionId"] = command.session;
  channel_.send(text::dump(message));
}

void Devtools::post(const DevtoolsCommand& command, std::function<void(const Reply&)> receiver) {
  post(command);
  receivers_[last_ticket_] = std::move(receiver);
}

Devtools::Ticket Devtools::send(const DevtoolsCommand& command) {
  post(command);
  awaited_[last_ticket_];
  return last_ticket_;
}

std::optional<Devtools::Reply> Devtools::take(Ticket ticket) {
  const auto found = awaited_.find(ticket);
  if (found == awaited_.end() || !found->second) return std::nullopt;
  return std::move(awaited_.extract(found).mapped());
}

Json Devtools::call(const DevtoolsCommand& command) {
  Reply reply = await(send(command));
  if (reply.error.empty()) return std::move(reply.result);
  throw Failure("the browser refused " + command.method + ": " + reply.error);
}

Devtools::Reply Devtools::await(Ticket ticket) {
  const os::Deadline deadline = os::Clock::now() + kBrowserPatience;
  while (os::Clock::now() < deadline) {
    pump(deadline);
    if (auto reply = take(ticket)) return std::move(*reply);
  }
  throw BrowserLost("the browser did not answer for " + std::to_string(kBrowserPatience.count()) +
                    " s");
}

void Devtools::pump(os::Deadline deadline) {
  if (interrupt_) interrupt_();
  deadline = std::min(deadline, os::Clock::now() + kPumpSlice);
  for (int count = 0; count < kMessagesPerPump; ++count) {
    const auto message = channel_.receive(count == 0 ? deadline : os::Deadline());
    if (!message) break;
    deliver(*message);
  }
  if (channel_.closed()) throw BrowserLost("the browser has exited");
}

void Devtools::deliver(std::string_view source) {
  auto message = text::parse_json(source);
  if (!message || !message->is_object()) return;
  if (!message->contains("id")) {
    listener_({text::string_field(*message, "method"), text::field(*message, "params"),
               text::string_field(*message, "sessionId")});
    return;
  }
  const Ticket ticket = text::integer_field(*message, "id");
  std::string error = text::string_field(text::field(*message, "error"), "message");
  Reply reply{std::move((*message)["result"]), std::move(error)};
  if (const auto found = awaited_.find(ticket); found != awaited_.end()) {
    found->second = std::move(reply);
  } else if (const auto receiver = receivers_.extract(ticket)) {
    receiver.mapped()(reply);
  }
}

}  // namespace browser
