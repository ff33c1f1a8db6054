#pragma once

#include <deque>

#include "undo/capture/capture.hpp"
#include "undo/capture/checkout.hpp"

namespace undo {

struct Walked {
  Entries entries;
  std::deque<Checkout> checkouts;
  bool whole = true;
};

// Lists the roots and the git folders that go with them, and reads no file. It costs one lstat(2)
// for each entry: a folder that has not been touched since `known` is not even listed again.
Walked walk(Store& store, const Request& request, const Snapshot& known);

}  // namespace undo
