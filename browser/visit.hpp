#pragma once

#include "browser/caller.hpp"
#include "browser/spaces.hpp"
#include "browser/tools.hpp"

namespace browser {

struct Call {
  Tool tool;
  Json arguments;
  Permit permit;
  Setup setup;
};

// One call that opens a page, from its space through any hand-offs to its result. It throws only
// before a space is entered; later failures are results with the status `error`.
Json visit(const Call& call, Spaces& spaces, text::Secrets& secrets, Caller& caller,
           const Log& log);

}  // namespace browser
