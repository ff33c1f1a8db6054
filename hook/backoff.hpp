#pragma once

#include <string>

#include "jev/client.hpp"

namespace hook {

// The live client behind a memory of how the endpoint has been doing, kept in a small file. During
// an outage calls fail at once, instead of each waiting out the deadline.
class Backoff : public jev::Service {
 public:
  Backoff(const jev::Endpoint& endpoint, const std::string& state_directory)
      : endpoint_(endpoint), state_directory_(state_directory) {}

  jev::Reply ask(const jev::Request& request) override;

  // What the user should hear about the last request: each kind of trouble once, until it ends.
  const std::string& notice() const { return notice_; }

 private:
  const jev::Endpoint& endpoint_;
  const std::string& state_directory_;
  std::string notice_;
};

}  // namespace hook
