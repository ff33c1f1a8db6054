#pragma once

#include <string_view>

#include "jev/question.hpp"

namespace jev {

inline constexpr size_t kJevOptions = 255;
inline constexpr size_t kJevTokens = 32'000;

// What a server takes in one request.
struct Limits {
  size_t options = kJevOptions;  // Of one choice.
  size_t tokens = kJevTokens;    // Of the state and the longest question.

  // Requests are written for Jev's window, so only a smaller one needs counting.
  bool narrow() const { return tokens < kJevTokens; }
};

// An estimate on the high side, since each model has a tokeniser of its own.
size_t tokens_in(std::string_view text);
size_t tokens_in(const Question& question);

bool fits(const Request& request, const Limits& limits);

// Takes the middle out of the longest texts and lists in `part`, which is some of the request's
// state, until the request fits. False if it still does not with texts of `shortest` bytes.
bool shorten(Request& request, Json& part, const Limits& limits, size_t shortest = 40);

}  // namespace jev
