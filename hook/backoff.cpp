#include "hook/backoff.hpp"

#include <unistd.h>

#include <algorithm>

#include "os/file.hpp"
#include "text/digest.hpp"
#include "text/json.hpp"
#include "text/url.hpp"

namespace hook {
namespace {

using jev::Fault;
using std::chrono::milliseconds;

constexpr int kOutageFormat = 1;
constexpr milliseconds kFirstRest{10'000};
constexpr milliseconds kLongestRest{300'000};
constexpr long long kQuickFailuresTolerated = 2;

bool is_outage(Fault fault) {
  return fault == Fault::timeout || fault == Fault::unreachable || fault == Fault::server_error ||
         fault == Fault::rate_limited;
}

// Empty for a fault of one request, which says nothing about the next.
std::string trouble_of(Fault fault, const jev::Endpoint& endpoint) {
  const std::string host = text::host_of(endpoint.route.url);
  if (fault == Fault::bad_key) return host + " refused the key in " + endpoint.key_source + '.';
  if (fault == Fault::guardrail)
    return host + " blocked a request by one of the account's guardrails, though the key is good.";
  if (fault == Fault::bad_request)
    return host + " rejected a request for the model " + endpoint.model +
           ", which may have been retired.";
  if (fault == Fault::payment_required) return host + " says the account is out of credit.";
  if (fault == Fault::bad_certificate) return host + " showed a certificate that is not trusted.";
  if (fault == Fault::relay_failed)
    return "jev-autopilot-relay, which belongs beside the hook, did not run.";
  if (fault == Fault::rate_limited) return host + " is limiting requests.";
  if (is_outage(fault) && !jev::is_jev(endpoint, endpoint.model))
    return "The model " + endpoint.model + " at " + host +
           (fault == Fault::timeout ? " is too slow for the hook." : " is down or unreachable.");
  return is_outage(fault) ? "Jev at " + host + " is down or unreachable." : "";
}

milliseconds rest_after(const jev::Failure& failure, long long failures) {
  const long long counted =
      failures - (failure.fault == Fault::timeout ? 0 : kQuickFailuresTolerated);
  const milliseconds rest = is_outage(failure.fault) && counted > 0
                                ? kFirstRest * (1 << std::min(counted - 1, 5LL))
                                : milliseconds(0);
  return std::min(std::max(rest, failure.retry_after), kLongestRest);
}

long long now_ms() {
  return std::chrono::duration_cast<milliseconds>(
             std::chrono::system_clock::now().time_since_epoch())
      .count();
}

}  // namespace

jev::Reply Backoff::ask(const jev::Request& request) {
  if (!endpoint_.usable()) return jev::failed(Fault::no_key);
  const std::string folder = state_directory_ + "/outages";
  const std::string path =
      folder + '/' + text::digest(endpoint_.route.url + ' ' + endpoint_.route.proxy).substr(0, 16) +
      ".json";
  const auto stored = [&] {
    return text::parse_json(os::read_file(path, 4096).value_or("")).value_or(Json());
  };
  const Json before = stored();
  const long long rest = text::integer_field(before, "until") - now_ms();
  if (rest > 0 && rest <= kLongestRest.count()) return jev::failed(Fault::backing_off);

  jev::Endpoint hurried = endpoint_;
  hurried.timeout = endpoint_.hook_timeout;
  jev::Reply reply = jev::Client(std::move(hurried)).ask(request);
  if (!reply.failure) {
    if (!before.is_null()) unlink(path.c_str());
    return reply;
  }
  const std::string trouble = trouble_of(reply.failure->fault, endpoint_);
  if (trouble.empty()) return reply;
  if (trouble != text::string_field(stored(), "told")) {
    notice_ = trouble +
              " The deny list still holds, but Jev approves and nudges nothing. Run: jev-autopilot "
              "doctor";
  }
  const long long failures = std::clamp(text::integer_field(before, "failures"), 0LL, 100LL) + 1;
  os::make_private_directories(folder);
  os::replace_file(
      path, text::dump({{"format", kOutageFormat},
                        {"failures", failures},
                        {"told", trouble},
                        {"until", now_ms() + rest_after(*reply.failure, failures).count()}}));
  return reply;
}

}  // namespace hook
