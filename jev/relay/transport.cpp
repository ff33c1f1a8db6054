#include "jev/relay/transport.hpp"

#include <algorithm>
#include <optional>
#include <string_view>

#include "text/strings.hpp"

namespace jev {
namespace {

constexpr size_t kIdleHandles = 16;
constexpr long kConnectionSeconds = 600;
constexpr double kLongestRetryAfterMs = 60'000;

size_t collect(char* data, size_t, size_t count, void* body) {
  auto& bytes = *static_cast<std::string*>(body);
  if (bytes.size() + count > kMaxMessageBytes / 2) return 0;
  bytes.append(data, count);
  return count;
}

// A callback, because curl_easy_header needs libcurl 7.83 and Ubuntu 22.04 has 7.81.
size_t note_header(char* data, size_t, size_t count, void* retry_after_ms) {
  constexpr std::string_view kName = "retry-after-ms:";
  auto& wait = *static_cast<std::optional<double>*>(retry_after_ms);
  const std::string_view line(data, count);
  if (line.starts_with("HTTP/")) wait.reset();  // Earlier headers were a proxy's, or interim.
  if (text::lower(line.substr(0, kName.size())) == kName)
    wait = text::parse_number(line.substr(kName.size()));
  return count;
}

Fault fault_of(CURLcode code) {
  switch (code) {
    case CURLE_OPERATION_TIMEDOUT:
      return Fault::timeout;
    case CURLE_PEER_FAILED_VERIFICATION:
    case CURLE_SSL_CACERT_BADFILE:
    case CURLE_SSL_ISSUER_ERROR:
      return Fault::bad_certificate;
    case CURLE_PARTIAL_FILE:
    case CURLE_GOT_NOTHING:
    case CURLE_RECV_ERROR:
    case CURLE_HTTP2_STREAM:
      return Fault::cut_body;
    case CURLE_WRITE_ERROR:
    case CURLE_WEIRD_SERVER_REPLY:
      return Fault::malformed;
    default:
      return Fault::unreachable;
  }
}

std::chrono::milliseconds retry_after(CURL* curl, std::optional<double> retry_after_ms) {
  curl_off_t seconds = 0;
  curl_easy_getinfo(curl, CURLINFO_RETRY_AFTER, &seconds);
  const double wait = retry_after_ms.value_or(static_cast<double>(seconds) * 1000);
  return std::chrono::milliseconds(static_cast<long>(std::clamp(wait, 0.0, kLongestRetryAfterMs)));
}

// libcurl also speaks file:, ftp: and more. Its option to limit that has one name before 7.85 and
// another since. With redirects off, the URL alone decides the protocol.
bool is_http(std::string_view url) {
  return url.starts_with("http://") || url.starts_with("https://");
}

// Redirects stay off: the key goes to the endpoint and nowhere else.
void set_route(CURL* curl, const Route& route) {
  curl_easy_setopt(curl, CURLOPT_URL, route.url.c_str());
  curl_easy_setopt(curl, CURLOPT_PROXY, route.proxy.c_str());
  curl_easy_setopt(curl, CURLOPT_NOPROXY, route.no_proxy.c_str());
  if (!route.ca_file.empty()) curl_easy_setopt(curl, CURLOPT_CAINFO, route.ca_file.c_str());
  if (!route.ca_directory.empty()) {
    curl_easy_setopt(curl, CURLOPT_CAPATH, route.ca_directory.c_str());
  }
  curl_easy_setopt(curl, CURLOPT_USERAGENT, "jev-autopilot/" JEV_AUTOPILOT_VERSION);
  curl_easy_setopt(curl, CURLOPT_NOSIGNAL, 1L);
  curl_easy_setopt(curl, CURLOPT_TCP_KEEPALIVE, 1L);
  curl_easy_setopt(curl, CURLOPT_MAXAGE_CONN, kConnectionSeconds);
}

}  // namespace

Transport::Handle Transport::take(const std::string& route) {
  const std::lock_guard lock(mutex_);
  const auto found = std::ranges::find(idle_, route, &Idle::route);
  if (found == idle_.end()) return {curl_easy_init(), curl_easy_cleanup};
  Handle handle = std::move(found->handle);
  idle_.erase(found);
  return handle;
}

void Transport::keep(std::string route, Handle handle) {
  curl_easy_reset(handle.get());
  const std::lock_guard lock(mutex_);
  idle_.insert(idle_.begin(), {std::move(route), std::move(handle)});
  if (idle_.size() > kIdleHandles) idle_.pop_back();
}

HttpResponse Transport::send(const HttpRequest& request) {
  if (!is_http(request.route.url))
    return {Fault::unreachable, 0, curl_easy_strerror(CURLE_UNSUPPORTED_PROTOCOL)};
  std::string route = encode(HttpRequest{.route = request.route});
  Handle handle = take(route);
  CURL* curl = handle.get();
  if (curl == nullptr) return {Fault::relay_failed, 0, "libcurl did not start"};

  curl_slist* lines = curl_slist_append(nullptr, "Content-Type: application/json");
  const std::unique_ptr<curl_slist, void (*)(curl_slist*)> headers(lines, curl_slist_free_all);
  curl_slist_append(lines, "Expect:");  // Waiting for "100 Continue" costs a round trip.
  if (!request.key.empty())
    curl_slist_append(lines, ("Authorization: Bearer " + request.key).c_str());

  HttpResponse response;
  std::optional<double> retry_after_ms;
  set_route(curl, request.route);
  curl_easy_setopt(curl, CURLOPT_HTTPHEADER, lines);
  curl_easy_setopt(curl, CURLOPT_TIMEOUT_MS, std::max<long>(1, request.timeout.count()));
  curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, collect);
  curl_easy_setopt(curl, CURLOPT_WRITEDATA, &response.body);
  curl_easy_setopt(curl, CURLOPT_HEADERFUNCTION, note_header);
  curl_easy_setopt(curl, CURLOPT_HEADERDATA, &retry_after_ms);
  // With no body this is a GET without a key, since libcurl never reuses a CONNECT_ONLY connection.
  if (!request.body.empty()) {
    curl_easy_setopt(curl, CURLOPT_POSTFIELDS, request.body.data());
    curl_easy_setopt(curl, CURLOPT_POSTFIELDSIZE, static_cast<long>(request.body.size()));
  }
  if (const CURLcode code = curl_easy_perform(curl); code != CURLE_OK) {
    return {fault_of(code), 0, curl_easy_strerror(code)};
  }
  long status = 0;
  curl_easy_getinfo(curl, CURLINFO_RESPONSE_CODE, &status);
  response.status = static_cast<int>(status);
  response.retry_after = retry_after(curl, retry_after_ms);
  keep(std::move(route), std::move(handle));
  return response;
}

}  // namespace jev
