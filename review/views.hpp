#pragma once

#include <string>
#include <vector>

#include "review/review.hpp"
#include "text/json.hpp"

namespace review {

// One thing to say of a prompt, besides its files. The terminal and the page show the same ones.
struct Remark {
  enum class Tone { plain, good, warning, bad };

  std::string label;
  Tone tone = Tone::plain;
  std::string text;
  std::string command;  // What the user can type about it.
};

std::vector<Remark> remarks_on(const Prompt& prompt);
std::string request_of(const Prompt& prompt);
std::string counts_of(const FileChange& file);  // "+12 -3"
std::string headline_of(const Review& review);
std::string caveat_of(const Review& review);                 // Empty for most.
std::string time_text(undo::Time time, const char* format);  // Local, as strftime(3) gives it.

Json json_of(const Review& review);
std::string page_of(const Review& review);

extern const char* const kPageTemplate;

}  // namespace review
