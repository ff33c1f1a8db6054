#pragma once

#include <chrono>
#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "jev/question.hpp"

namespace jev {

inline constexpr double kDollarsPerInputToken = 0.042 / 1e6;

// Why there is no answer. The log carries the name, and none leads to an approval.
enum class Fault {
  no_key,
  bad_key,
  firewall,
  payment_required,
  too_large,
  bad_request,
  rate_limited,
  server_error,
  refused,
  malformed,
  missing_answer,
  out_of_range,
  cut_body,
  timeout,
  unreachable,
  bad_certificate,
  relay_failed,
  backing_off,
  unscripted,
  guardrail,  // The provider's own policy blocked the request, and the key is good.
};

std::string_view name_of(Fault fault);
std::optional<Fault> fault_named(std::string_view name);

struct Failure {
  Fault fault;
  std::string detail;
  std::chrono::milliseconds retry_after{0};
};

struct Answer {
  double value = 0;    // noul: the probability of yes. choice: that of `choice`. score: the level.
  std::string choice;  // One of the question's options.
  std::map<std::string, double> probabilities;
  std::optional<double> confidence;  // Servers define it differently; decide on probabilities.
};

// Either a failure, or a valid answer to every question.
struct Reply {
  std::optional<Failure> failure;
  std::map<std::string, Answer, std::less<>> answers;
  std::string model;  // The one that answered.
  bool from_jev = true;
  bool truncated = false;  // The server answered about a part of the state.
  long long input_tokens = 0;
  long long output_tokens = 0;
  std::optional<double> cost;  // In dollars, where the provider states it.
  double latency_ms = 0;

  double dollars() const {
    return cost.value_or(static_cast<double>(input_tokens) * kDollarsPerInputToken);
  }
};

Reply failed(Fault fault, std::string detail = "");

// Reads an HTTP response to `request`.
Reply read_response(const Request& request, int status, std::string_view body);

// The seam: the live client, or answers from a fixture.
class Service {
 public:
  virtual ~Service() = default;
  virtual Reply ask(const Request& request) = 0;
};

}  // namespace jev
