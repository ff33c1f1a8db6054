#pragma once

#include <chrono>
#include <functional>
#include <map>
#include <string>

#include "jev/answer.hpp"
#include "jev/endpoint.hpp"

namespace replay {

// A fixture's `answers`, by question id; "*" stands for every other id. They test our code, not
// Jev.
jev::Reply scripted_reply(const Json& answers, const jev::Request& request);

// Answers kept in a file, keyed by a digest of the whole request, so that a changed question or
// model finds none. Each is appended as it comes, which is what makes a live run resumable.
class Recording {
 public:
  // Throws std::runtime_error if the file exists and is not a recording.
  Recording(std::string path, const jev::Endpoint& endpoint);

  const jev::Reply* find(const jev::Request& request) const;
  void add(const jev::Request& request, const jev::Reply& reply);

 private:
  std::string key_of(jev::Request request) const;

  std::string path_;
  std::string model_;
  std::map<std::string, jev::Reply> replies_;
};

// The real service at a pace it accepts. Throws std::runtime_error on a fault that every later
// request would meet too.
class PacedService : public jev::Service {
 public:
  using Progress = std::function<void(const std::string&)>;

  // `how_to_resume` ends the message of that error.
  PacedService(jev::Endpoint endpoint, Progress progress, std::string how_to_resume);
  jev::Reply ask(const jev::Request& request) override;

  void announce_each_request() { announces_ = true; }

 private:
  jev::Endpoint endpoint_;
  Progress progress_;
  std::string how_to_resume_;
  bool announces_ = false;
  std::chrono::milliseconds interval_;
  std::chrono::steady_clock::time_point next_{};
  size_t asked_ = 0;
  int failures_in_a_row_ = 0;
};

}  // namespace replay
