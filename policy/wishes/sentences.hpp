#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace policy {

struct Sentence {
  std::string_view text;
  // In lower case, with "n't" as "not" and each pause as ",". A path or a name in backquotes keeps
  // its case.
  std::vector<std::string> words;
};

// Code blocks and quoted lines are left out, as they are not the writer's own words.
std::vector<Sentence> sentences_in(std::string_view text);

bool is_path_like(std::string_view word);

}  // namespace policy
