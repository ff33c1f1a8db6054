#pragma once

#include <string_view>

#include "jev/limits.hpp"

// What one request may hold. Jev takes 255 options and 32,000 tokens; its tokeniser is not public,
// so tokens are estimated from the kinds of character, on the high side. Other servers take less.
namespace browser {

inline constexpr size_t kMostOptions = 250;
inline constexpr size_t kMostRequestBytes = 95'000;
inline constexpr size_t kMostRequestTokens = 27'000;
inline constexpr size_t kMostParallelRequests = 4;

size_t estimate_tokens(std::string_view text);
size_t most_options(const jev::Limits& limits);
// How many elements or flows have room beside the goal, the page and the questions.
size_t most_described(const jev::Limits& limits);
bool is_within_budget(const jev::Request& request, const jev::Limits& limits);

// For a small window, shortens what the next step depends on least. The goal, the values and the
// elements stay whole.
jev::Request fitted_to(const jev::Limits& limits, jev::Request request);

}  // namespace browser
