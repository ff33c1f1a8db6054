#pragma once

#include "browser/page/page.hpp"

// What no script can see of a frame, and only the browser can tell. The script names the elements
// that it is unsure of. Each function says whether the script has learned anything.
namespace browser {

bool reveal_closed_roots(Page& page, const Frame& frame);

// Names, roles and states from the accessibility tree; see scripts/accessible.js.
bool settle_doubts(Page& page, const Frame& frame);

}  // namespace browser
