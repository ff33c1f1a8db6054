#pragma once

#include <algorithm>
#include <deque>
#include <memory>
#include <string>

#include "os/file.hpp"
#include "text/json.hpp"

namespace browser {

// What a console message and a request have in common.
struct Incident {
  os::Deadline time = os::Clock::now();
  bool by_step = false;  // It began between a call's first input and its result.
  bool failed = false;   // An error, or a request that failed.
  bool told = false;     // A result has listed it.
  int awaited = 0;       // Details that the browser has been asked for.
  std::string caller;    // The outermost place in a script that led to it.
};

// Secrets are hidden before a text is cut to size, so far more is kept than is shown.
inline constexpr size_t kKeptBytes = 16'000;

// Shared, because a detail may arrive after the log has let go of its entry.
template <typename Entry>
using Incidents = std::deque<std::shared_ptr<Entry>>;

// Past `most`, the oldest entry goes that is no failure.
template <typename Entry>
std::shared_ptr<Entry> add_incident(Incidents<Entry>& log, size_t most, bool by_step) {
  if (log.size() >= most) {
    const auto sound = std::ranges::find_if(log, [](const auto& one) { return !one->failed; });
    log.erase(sound == log.end() ? log.begin() : sound);
  }
  log.push_back(std::make_shared<Entry>());
  log.back()->by_step = by_step;
  return log.back();
}

// "address:line:column" of a frame of a stack trace, counted from 1.
inline std::string place_of(const Json& frame) {
  return text::string_field(frame, "url") + ":" +
         std::to_string(text::integer_field(frame, "lineNumber") + 1) + ":" +
         std::to_string(text::integer_field(frame, "columnNumber") + 1);
}

inline std::string outermost_place(const Json& stack) {
  const Json& frames = text::field(stack, "callFrames");
  return frames.empty() ? "" : place_of(frames.back());
}

}  // namespace browser
