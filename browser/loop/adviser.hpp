#pragma once

#include <functional>
#include <vector>

#include "browser/loop/ranking.hpp"
#include "jev/endpoint.hpp"

namespace browser {

struct Usage {
  size_t requests = 0;
  long long input_tokens = 0;
  long long output_tokens = 0;
  double latency_ms = 0;
  std::string model;
};

// The difference, as fields of the log.
Json usage_since(const Usage& before, const Usage& now);

// Jev, for one task. Requests run on threads of their own, because the browser needs answers from
// this one while Jev thinks, and a cancelled task must not wait for the deadline.
class Adviser {
 public:
  Adviser(jev::Endpoint endpoint, std::function<void()> meanwhile)
      : endpoint_(std::move(endpoint)), meanwhile_(std::move(meanwhile)) {}

  bool available() const { return endpoint_.usable(); }

  // Throws Failure without a key, before a browser is started for nothing.
  void require_key() const;

  // These throw TaskLost when Jev gives no answer.
  jev::Reply ask(jev::Request request);
  std::vector<Ranked> rank(const Ranking& ranking);

  const jev::Limits& limits() const { return endpoint_.limits; }
  const Usage& usage() const { return usage_; }

 private:
  std::vector<jev::Reply> ask_all(std::vector<jev::Request> requests);

  jev::Endpoint endpoint_;
  std::function<void()> meanwhile_;
  Usage usage_;
};

}  // namespace browser
