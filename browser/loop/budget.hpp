#pragma once

#include <string_view>

#include "jev/question.hpp"

// What one request may hold. Jev takes 255 options and 32,000 tokens; its tokeniser is not public,
// so tokens are estimated from the kinds of character, on the high side.
namespace browser {

inline constexpr size_t kMostOptions = 250;
inline constexpr size_t kMostRequestBytes = 95'000;
inline constexpr size_t kMostRequestTokens = 27'000;
inline constexpr size_t kMostParallelRequests = 4;

size_t estimate_tokens(std::string_view text);
bool is_within_budget(const jev::Request& request);

}  // namespace browser
