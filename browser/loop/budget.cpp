#include "browser/loop/budget.hpp"

#include <algorithm>

#include "text/strings.hpp"

namespace browser {

size_t estimate_tokens(std::string_view text) {
  size_t tenths = 0;
  for (const char c : text) tenths += text::is_alpha(c) || c == ' ' ? 3 : 6;
  return tenths / 10 + 1;
}

size_t most_options(const jev::Limits& limits) {
  return std::min(kMostOptions, limits.options);
}

size_t most_described(const jev::Limits& limits) {
  constexpr size_t kTokensEach = 128;
  return std::min(most_options(limits), limits.tokens / kTokensEach);
}

jev::Request fitted_to(const jev::Limits& limits, jev::Request request) {
  constexpr size_t kLeastPageBytes = 200;
  const jev::Limits window{.tokens = limits.tokens};
  if (!window.narrow()) return request;
  for (jev::Question& question : request.questions) {
    // The names of the operations say enough where their meanings would crowd out the page.
    if (question.id != "operation" || jev::tokens_in(question) < window.tokens / 4) continue;
    for (jev::Option& option : question.options) option.description.clear();
  }
  for (const char* key :
       {"untrusted_notes_about_the_site", "errors_caused_by_actions", "history", "page"}) {
    const auto part = request.state.find(key);
    if (part == request.state.end()) continue;
    jev::shorten(request, *part, window,
                 part.key() == "page" ? kLeastPageBytes : kLeastPageBytes / 4);
  }
  return request;
}

bool is_within_budget(const jev::Request& request, const jev::Limits& limits) {
  const auto is_short = [](const jev::Question& one) { return one.options.size() <= kMostOptions; };
  if (!std::ranges::all_of(request.questions, is_short) || !jev::fits(request, limits))
    return false;
  const std::string body = jev::request_body(request, "");
  return body.size() <= kMostRequestBytes && estimate_tokens(body) <= kMostRequestTokens;
}

}  // namespace browser
