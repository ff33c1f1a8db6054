#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <string_view>

#include "jev/answer.hpp"
#include "jev/endpoint.hpp"

// What the hook and the relay say to each other: a line of JSON, then the HTTP body as it is, then
// the end of the stream. The key travels here, never in an argument or the relay's environment.
namespace jev {

inline constexpr size_t kMaxMessageBytes = size_t{4} << 20;
// A serving relay sends this as soon as it has the request, ahead of the response.
inline constexpr std::string_view kReceipt = "+";

struct HttpRequest {
  Route route;
  std::string key;
  std::string body;  // Empty: only open the connection. Nobody waits for the response.
  std::chrono::milliseconds timeout{0};
  std::string relay_stamp;  // The relay program the sender would start; any other one retires.
};

struct HttpResponse {
  std::optional<Fault> fault;  // Set when no complete response came; `body` then says why.
  int status = 0;
  std::string body;
  std::chrono::milliseconds retry_after{0};
};

std::string encode(const HttpRequest& request);
std::string encode(const HttpResponse& response);
std::optional<HttpRequest> decode_request(std::string_view message);
std::optional<HttpResponse> decode_response(std::string_view message);

// Changes when the file at `path` is replaced; empty if there is none.
std::string file_stamp(const std::string& path);

}  // namespace jev
