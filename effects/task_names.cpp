#include "effects/task_names.hpp"

#include <algorithm>

#include "effects/catalogue.hpp"
#include "text/strings.hpp"

namespace effects {
namespace {

std::string spaced_words(std::string_view name) {
  std::string words;
  for (size_t i = 0; i < name.size(); ++i) {
    if (i > 0 && text::is_upper(name[i]) && !text::is_upper(name[i - 1])) words += ' ';
    words += text::contains(":-_./,[];@", name.substr(i, 1)) ? ' ' : text::to_lower(name[i]);
  }
  return words;
}

}  // namespace

bool has_word_from(List list, std::string_view name) {
  const std::string words = spaced_words(name);
  return std::ranges::any_of(text::split(words),
                             [&](std::string_view word) { return is_listed(list, word); });
}

bool is_conventional(std::string_view name) {
  const std::string spaced = spaced_words(name);
  auto words = text::split(spaced);
  if (words.size() > 1 && words[0] == "run") words.erase(words.begin());
  return !words.empty() && !has_word_from(List::risky_task_words, name) &&
         !has_word_from(List::unusual_task_words, name) &&
         (is_listed(List::conventional_tasks, words.front()) ||
          is_listed(List::conventional_task_endings, words.back()));
}

}  // namespace effects
