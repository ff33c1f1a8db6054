#pragma once

#include "browser/loop/caller.hpp"
#include "browser/server/spaces.hpp"
#include "browser/server/tools.hpp"

namespace browser {

struct ToolRequest {
  Tool tool;
  Json arguments;
  Permit permit;
  Setup setup;
};

// One call that opens a page, from its space through any hand-offs to its result. It throws only
// before a space is entered; later failures are results with the status `error`.
Json visit(const ToolRequest& call, Spaces& spaces, text::Secrets& secrets, Caller& caller,
           const Log& log);

}  // namespace browser
