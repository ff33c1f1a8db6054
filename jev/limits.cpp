#include "jev/limits.hpp"

#include <algorithm>

#include "text/strings.hpp"

namespace jev {
namespace {

constexpr size_t kLettersPerToken = 5;
constexpr size_t kMarkerTokens = 3;  // Around a question, and before each option.
constexpr size_t kBytesPerItem = 20;

Json shortened(const Json& value, size_t bytes) {
  if (const auto* whole = value.get_ptr<const std::string*>()) {
    if (whole->size() <= bytes) return value;
    return text::clip(*whole, bytes / 2) + text::clip_front(*whole, bytes / 2);
  }
  Json result = value;
  if (const auto end = static_cast<ptrdiff_t>(std::max<size_t>(1, bytes / kBytesPerItem));
      result.is_array() && std::ssize(result) > 2 * end)
    result.erase(result.begin() + end, result.end() - end);
  if (result.is_structured()) {
    for (Json& item : result) item = shortened(item, bytes);
  }
  return result;
}

}  // namespace

size_t tokens_in(std::string_view text) {
  size_t tokens = 0;
  size_t letters = 0;
  char last = ' ';
  for (const char c : text) {
    letters = !text::is_alpha(c) ? 0 : text::is_upper(c) ? 1 : letters + 1;
    // One blank joins the next word.
    const bool joins = c == ' ' ? last != ' ' : letters > 0 && letters % kLettersPerToken != 1;
    tokens += joins ? 0 : 1;
    last = c;
  }
  return tokens;
}

size_t tokens_in(const Question& question) {
  size_t tokens = 2 * kMarkerTokens + tokens_in(question.instructions);
  for (const Option& option : question.options)
    tokens += kMarkerTokens + tokens_in(option.name) + tokens_in(option.description);
  return tokens;
}

bool fits(const Request& request, const Limits& limits) {
  size_t longest = 0;
  for (const Question& question : request.questions) {
    if (question.form == Form::choice && question.options.size() > limits.options) return false;
    if (limits.narrow()) longest = std::max(longest, tokens_in(question));
  }
  return !limits.narrow() || longest + tokens_in(text::dump(request.state)) <= limits.tokens;
}

bool shorten(Request& request, Json& part, const Limits& limits, size_t shortest) {
  if (fits(request, limits)) return true;
  const Json whole = part;
  size_t enough = shortest;
  for (size_t too_much = text::dump(whole).size(); too_much > enough + 1;) {
    const size_t middle = (enough + too_much) / 2;
    part = shortened(whole, middle);
    (fits(request, limits) ? enough : too_much) = middle;
  }
  part = shortened(whole, enough);
  return fits(request, limits);
}

}  // namespace jev
