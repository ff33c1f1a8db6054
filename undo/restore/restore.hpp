#pragma once

#include <span>
#include <string>
#include <vector>

#include "undo/restore/reversal.hpp"

namespace undo {

struct Restored {
  int64_t number = 0;  // Of the checkpoint that undoes this; zero if there is none.
  size_t paths = 0;
  std::vector<LeftAlone> left;
};

// Undoes the calls, newest first. What it is about to replace or remove is saved first, in a
// checkpoint called `text`; whatever cannot be saved stays as it is. Afterwards it looks again, and
// what is not back is a loss.
Restored restore(Store& store, std::span<const Record> records, const Choice& choice,
                 const std::string& text);

// For each step, how it changes a file, as a unified diff with no header. Only `most` are not
// empty.
std::vector<std::string> diffs_of(Store& store, const Reversal& reversal, size_t most);

}  // namespace undo
