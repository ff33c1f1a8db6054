#include "policy/wishes/sentences.hpp"

#include <algorithm>

#include "text/pattern.hpp"
#include "text/strings.hpp"

namespace policy {
namespace {

void add_word(std::string_view typed, std::vector<std::string>& words) {
  if (text::one_of(typed, "- -- — – * |") || typed.starts_with('(')) words.emplace_back(",");
  const std::string plain = text::replace_all(typed, "’", "'");
  std::string_view bare = text::trim(plain, "*_\"'()[],;:!?-|");
  while (bare.ends_with('.')) bare.remove_suffix(1);
  bare = text::trim(bare, "*\"')");
  const std::string word = text::lower(bare);
  if (is_path_like(bare) || (bare.starts_with('`') && bare.ends_with('`'))) {
    words.emplace_back(bare);
  } else if (word.ends_with("n't") || text::one_of(word, "dont shouldnt mustnt")) {
    words.insert(words.end(), {word.substr(0, word.rfind('n')), "not"});
  } else if (!word.empty() && !text::one_of(word, "— –")) {
    words.emplace_back(text::trim(word, "`"));
  }
  if (text::contains(",;:)",
                     text::trim(typed, "*_\"'").empty() ? ' ' : text::trim(typed, "*_\"'").back()))
    words.emplace_back(",");
}

}  // namespace

bool is_path_like(std::string_view word) {
  word = text::trim(word, "`");
  return !text::one_of(text::lower(word), "and/or e.g i.e") && !text::contains(word, "://") &&
         (text::contains(word, '/') ||
          text::matches_any("*?.[a-zA-Z]* .[a-z]* Makefile Dockerfile README LICENSE CHANGELOG",
                            word));
}

std::vector<Sentence> sentences_in(std::string_view text) {
  constexpr size_t kLongestSentence = 1000;
  std::vector<Sentence> sentences;
  bool in_code = false;
  for (const std::string_view whole : text::lines(text::without_bom(text))) {
    std::string_view line = text::trim(whole);
    if (line.starts_with("```")) in_code = !in_code;
    if (in_code || text::matches_any("```* >* //* $?*", line)) continue;
    while (!line.empty()) {
      size_t end = 0;
      while ((end = line.find_first_of(".!?", end)) < line.size() - 1 && line[end + 1] != ' ')
        ++end;
      Sentence sentence{line.substr(0, std::min(end, line.size() - 1) + 1)};
      line = text::trim(line.substr(sentence.text.size()));
      for (const std::string_view word :
           text::split(sentence.text.substr(0, kLongestSentence), " \t<>"))
        add_word(word, sentence.words);
      sentences.push_back(std::move(sentence));
    }
  }
  return sentences;
}

}  // namespace policy
