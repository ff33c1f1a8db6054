#include "browser/loop/budget.hpp"

#include <algorithm>

#include "text/strings.hpp"

namespace browser {

size_t estimate_tokens(std::string_view text) {
  size_t tenths = 0;
  for (const char c : text) tenths += text::is_alpha(c) || c == ' ' ? 3 : 6;
  return tenths / 10 + 1;
}

bool is_within_budget(const jev::Request& request) {
  const auto is_short = [](const jev::Question& one) { return one.options.size() <= kMostOptions; };
  if (!std::ranges::all_of(request.questions, is_short)) return false;
  const std::string body = jev::request_body(request, "");
  return body.size() <= kMostRequestBytes && estimate_tokens(body) <= kMostRequestTokens;
}

}  // namespace browser
