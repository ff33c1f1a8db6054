#pragma once

#include <array>

#include "text/redact/source.hpp"

namespace text::redaction {

// Hides the secrets that a program takes by a short option, by position or on its input. A command
// may stand in a script, a string or prose, where the shell's parser would refuse the whole text,
// so this reads loosely from a program's name onward.
class CommandReader {
 public:
  explicit CommandReader(Source& source) : source_(source) {}

  void read(Span word);             // Takes every word of the text, in order.
  void read_pipeline(size_t from);  // For a line with `<<` in it.

 private:
  Source& source_;
  // Where the latest readings ended. No place is read more often than this has room for.
  std::array<size_t, 8> read_to_{};
};

}  // namespace text::redaction
