#include "jev/exchange.hpp"

#include <sys/stat.h>

namespace jev {
namespace {

std::string frame(Json head, std::string_view body) {
  head["bytes"] = body.size();
  return text::dump(head).append("\n").append(body);
}

// Leaves the body in `message`. Nothing if the sender died half-way.
std::optional<Json> take_head(std::string_view& message) {
  const size_t end = message.find('\n');
  if (end == std::string_view::npos) return std::nullopt;
  auto head = text::parse_json(message.substr(0, end));
  message.remove_prefix(end + 1);
  if (!head || text::integer_field(*head, "bytes") != std::ssize(message)) return std::nullopt;
  return head;
}

}  // namespace

std::string encode(const HttpRequest& request) {
  return frame({{"url", request.route.url},
                {"proxy", request.route.proxy},
                {"no_proxy", request.route.no_proxy},
                {"ca_file", request.route.ca_file},
                {"ca_directory", request.route.ca_directory},
                {"key", request.key},
                {"timeout_ms", request.timeout.count()},
                {"stamp", request.relay_stamp}},
               request.body);
}

std::string encode(const HttpResponse& response) {
  return frame({{"fault", response.fault ? name_of(*response.fault) : ""},
                {"status", response.status},
                {"retry_after_ms", response.retry_after.count()}},
               response.body);
}

std::optional<HttpRequest> decode_request(std::string_view message) {
  const auto head = take_head(message);
  if (!head) return std::nullopt;
  const auto get = [&](const char* key) { return text::string_field(*head, key); };
  return HttpRequest{
      {get("url"), get("proxy"), get("no_proxy"), get("ca_file"), get("ca_directory")},
      get("key"),
      std::string(message),
      std::chrono::milliseconds(text::integer_field(*head, "timeout_ms")),
      get("stamp")};
}

std::optional<HttpResponse> decode_response(std::string_view message) {
  const auto head = take_head(message);
  if (!head) return std::nullopt;
  return HttpResponse{fault_named(text::string_field(*head, "fault")),
                      static_cast<int>(text::integer_field(*head, "status")), std::string(message),
                      std::chrono::milliseconds(text::integer_field(*head, "retry_after_ms"))};
}

std::string file_stamp(const std::string& path) {
  struct stat status {};
  if (::stat(path.c_str(), &status) != 0) return "";
  return std::to_string(status.st_ino) + ':' + std::to_string(status.st_size) + ':' +
         std::to_string(status.st_mtime);
}

}  // namespace jev
