#pragma once

#include <functional>
#include <map>
#include <string>
#include <string_view>

#include "policy/session/event.hpp"

namespace agents::claude {

// Turns the lines of one Claude Code transcript back into the events a hook would have had. The
// format is not a documented interface, so whatever is not recognised is passed over.
class Transcript {
 public:
  using Listener = std::function<void(const policy::Event&)>;

  explicit Transcript(Listener listener) : listener_(std::move(listener)) {}

  // False if the line is not a JSON object, or is over 16 MiB.
  bool read(std::string_view line);

 private:
  void read_block(Json& record, Json& block);
  policy::Event event_of(policy::Event::Kind kind) const;

  Listener listener_;
  std::string cwd_;
  std::map<std::string, policy::Event> running_;  // By tool_use_id.
};

}  // namespace agents::claude
