#include "jev/client.hpp"

#include <poll.h>
#include <unistd.h>

#include <thread>

#include "os/environment.hpp"
#include "os/process.hpp"
#include "os/socket.hpp"
#include "text/redact.hpp"

namespace jev {
namespace {

using namespace std::chrono_literals;
using std::chrono::milliseconds;

constexpr int kAttempts = 3;
constexpr milliseconds kFirstPause = 100ms;
constexpr milliseconds kShortestAttempt = 250ms;
constexpr milliseconds kLongestReceipt = 1s;

bool worth_retrying(const Failure& failure) {
  return failure.fault == Fault::rate_limited || failure.fault == Fault::server_error ||
         failure.fault == Fault::cut_body || failure.fault == Fault::timeout ||
         failure.fault == Fault::unreachable;
}

// The relay outlives the project that started it, so it inherits none of its environment.
std::optional<os::Exit> run_relay(std::vector<std::string> arguments, std::string input,
                                  os::Deadline deadline) {
  arguments.insert(arguments.begin(), relay_program());
  return os::run({std::move(arguments), std::vector<std::string>(), std::move(input)}, deadline);
}

os::Descriptor reach_relay(os::Deadline deadline) {
  const std::string path = relay_socket();
  os::Descriptor relay = os::connect_to(path);
  if (relay || !os::fits_socket_address(path)) return relay;
  run_relay({"--serve", path}, "", deadline);
  return os::connect_to(path);
}

milliseconds time_left(os::Deadline deadline) {
  return std::chrono::floor<milliseconds>(deadline - os::Clock::now());
}

// Nothing if the relay does not take the request. A stopped one still accepts connections, so one
// that sends no receipt loses its socket, and the next request starts another.
std::optional<HttpResponse> through_relay(const HttpRequest& request, os::Deadline deadline) {
  const os::Descriptor relay = reach_relay(deadline);
  if (!relay) return std::nullopt;
  const std::string socket = file_stamp(relay_socket());
  const os::Deadline soon = os::Clock::now() + std::min(kLongestReceipt, time_left(deadline) / 2);
  if (!os::send_and_finish(relay, encode(request), soon) ||
      !os::wait_for(relay.get(), POLLIN, soon)) {
    if (file_stamp(relay_socket()) == socket) ::unlink(relay_socket().c_str());
    return std::nullopt;
  }
  const std::string message = os::read_all(relay.get(), kMaxMessageBytes, deadline).value_or("");
  if (!message.starts_with(kReceipt)) return std::nullopt;
  return decode_response(std::string_view(message).substr(kReceipt.size()));
}

}  // namespace

std::string relay_beside(const std::string& program) {
  return program.substr(0, program.rfind('/') + 1) + "jev-autopilot-relay";
}

std::string relay_program() {
  return relay_beside(os::executable_path());
}

std::string relay_socket() {
  return os::state_directory() + "/relay.sock";
}

HttpResponse Client::exchange(std::string body, os::Deadline deadline) const {
  HttpRequest request{endpoint_.route, endpoint_.key, std::move(body), time_left(deadline),
                      file_stamp(relay_program())};
  if (request.relay_stamp.empty()) return {Fault::relay_failed, 0, relay_program() + " is missing"};
  if (auto response = through_relay(request, deadline)) return std::move(*response);
  request.timeout = time_left(deadline);
  if (request.timeout > 0ms) {
    const auto once = run_relay({"--once"}, encode(request), deadline);
    if (auto response = decode_response(once ? once->output : "")) return std::move(*response);
  }
  if (time_left(deadline) <= 0ms) return {Fault::timeout, 0, "no answer before the deadline"};
  return {Fault::relay_failed, 0, relay_program() + " did not run"};
}

Reply Client::ask(const Request& request) {
  if (!endpoint_.usable()) return failed(Fault::no_key, endpoint_.key_source + " holds no key");
  // A server may cut what is too long, and not say so.
  if (!fits(request, endpoint_.limits))
    return failed(Fault::too_large, "the request is past jev.max_tokens or jev.max_options");
  const auto start = os::Clock::now();
  const os::Deadline deadline = start + endpoint_.timeout;
  const std::string body = request_body(request, endpoint_.model);
  Reply reply;
  for (int attempt = 1;; ++attempt) {
    const HttpResponse response = exchange(body, deadline);
    reply = response.fault ? failed(*response.fault, response.body)
                           : read_response(request, response.status, response.body);
    if (!reply.failure) break;
    reply.failure->retry_after = response.retry_after;
    reply.failure->detail = text::redact(reply.failure->detail, {&endpoint_.key, 1});
    const milliseconds pause = std::max(response.retry_after, kFirstPause * attempt);
    if (attempt == kAttempts || !worth_retrying(*reply.failure) ||
        pause + kShortestAttempt > time_left(deadline)) {
      break;
    }
    std::this_thread::sleep_for(pause);
  }
  if (reply.model.empty() && !reply.failure) reply.model = endpoint_.model;
  reply.from_jev = is_jev(endpoint_, reply.model);
  if (!reply.from_jev && !reply.cost) reply.cost = 0;  // Jev's price says nothing of another's.
  reply.latency_ms = std::chrono::duration<double, std::milli>(os::Clock::now() - start).count();
  return reply;
}

void Client::warm_up() const {
  if (!endpoint_.usable()) return;
  const os::Deadline deadline = os::Clock::now() + 1s;
  if (const os::Descriptor relay = reach_relay(deadline)) {
    const HttpRequest request{endpoint_.route, "", "", endpoint_.hook_timeout,
                              file_stamp(relay_program())};
    os::send_and_finish(relay, encode(request), deadline);
  }
}

}  // namespace jev
