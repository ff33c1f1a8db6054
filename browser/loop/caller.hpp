#pragma once

#include <functional>
#include <string>

#include "jev/endpoint.hpp"
#include "text/json.hpp"

namespace browser {

// Whoever waits for a task: a terminal, or an MCP client.
class Caller {
 public:
  virtual ~Caller() = default;

  virtual void report(const std::string& line) = 0;  // One per round.

  // Throws Cancelled when the task is no longer wanted. Called often, and never waits.
  virtual void check_cancelled() = 0;

  virtual bool has_person() const = 0;

  // Asks the person, Continue or Finish; true for Continue. Calls `meanwhile` until they answer.
  virtual bool ask_to_continue(const std::string& message,
                               const std::function<void()>& meanwhile) = 0;
};

// What the user's configuration says, read anew for each call.
struct Setup {
  jev::Endpoint endpoint;
  std::string executable;
};

// Takes the fields of one line of the log, already redacted.
using Log = std::function<void(std::string_view event, Json fields)>;

}  // namespace browser
