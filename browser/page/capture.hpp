#pragma once

#include <vector>

#include "browser/page/snapshot.hpp"
#include "browser/page/tab.hpp"
#include "text/secrets.hpp"

namespace browser {

inline constexpr size_t kMostElements = 20'000;
inline constexpr size_t kMostLines = 100'000;

// A snapshot with the documents it came from, which are the only ones its indices can reach.
struct Capture {
  Snapshot snapshot;
  std::vector<Frame> frames;  // None when the page is not on the tab's origins.
};

// One row of the script's table.
Element read_element(const Json& row, const text::Secrets& secrets);

// Reads every visible frame on the tab's origins. Of a page that is not on them it gives the
// address alone. With `annotated`, the lines also hold the addresses of links and the values of
// fields. `earlier` is a capture made with the same secrets, whose elements are used again if they
// have not changed. Throws Failure for a page past either limit.
Capture capture(Tab& tab, const text::Secrets& secrets, bool annotated, const Capture* earlier);

}  // namespace browser
