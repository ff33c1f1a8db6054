#pragma once

#include <deque>

#include "undo/capture/capture.hpp"
#include "undo/capture/checkout.hpp"

namespace undo {

// How much a folder may hold and still be listed whole.
struct Allowance {
  int64_t entries = 0;
  int64_t bytes = INT64_MAX;

  bool is_spent() const { return entries < 0 || bytes < 0; }
};

// People do leave notes in a tool's folder, so a little output is saved after all.
inline constexpr Allowance kOutputAllowance{200, kMegabyte};
inline constexpr Allowance kNamedOutputAllowance{2000, 32 * kMegabyte};
// For each folder at the top, so that one full of data cannot use up the time of the others.
inline constexpr Allowance kFolderAllowance{200'000};

struct Walked {
  Entries entries;
  std::deque<Checkout> checkouts;
  std::vector<std::string> linked;
  bool whole = true;
};

// Lists the roots and the git folders that go with them, and reads no file. It costs one lstat(2)
// for each entry: a folder that has not been touched since `known` is not even listed again.
Walked walk(Store& store, const Request& request, const Snapshot& known);

}  // namespace undo
