#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "text/strings.hpp"

namespace text::redaction {

inline constexpr std::string_view kValueEnds = " \t\r\n\"'`&;|<>)";

struct Span {
  size_t from = 0;
  size_t to = 0;
};

// A text, and the parts of it to hide. The scan stays linear because a reader either looks a
// bounded way ahead, or hides what it read, and hidden text is not read again.
class Source {
 public:
  static constexpr size_t kNear = 256;

  explicit Source(std::string_view text) : text_(text) {}

  size_t size() const { return text_.size(); }
  char operator[](size_t at) const { return at < text_.size() ? text_[at] : '\0'; }
  std::string_view from(size_t at) const { return text_.substr(std::min(at, text_.size())); }
  std::string_view of(Span span) const { return from(span.from).substr(0, span.to - span.from); }

  // The first place from `at` that holds one of the characters, or none of them, within `reach`.
  size_t find(std::string_view characters, size_t at, size_t reach = kNear) const;
  size_t skip(std::string_view characters, size_t at) const;
  std::string_view value_at(size_t at) const { return of({at, find(kValueEnds, at)}); }

  // The inside of the string that opens at `at`, also as `b"…"`, `"""…"""` or `\"…\"`.
  std::optional<Span> literal_at(size_t at, size_t reach = kNear) const;

  // Whether the text at `at` stands for a value kept elsewhere. A variable is no secret, and a
  // substitution is a command that Jev has to see.
  bool refers(size_t at) const;

  void hide(Span span);
  void hide_to(std::string_view ends, size_t at);  // Unless it refers.
  void hide_value(size_t at);                      // A string or a bare word, unless it refers.

  // The end of the hidden text that `at` lies in, or else `at`. `at` must not go back.
  size_t past_hidden(size_t at);

  std::vector<Span> hidden() &&;  // In order, and apart from each other.

 private:
  std::string_view text_;
  std::vector<Span> ahead_;  // A heap, with the earliest on top.
  std::vector<Span> passed_;
};

}  // namespace text::redaction
