#pragma once

#include <string_view>

#include "browser/page/outcome.hpp"

// Which page a snapshot shows, as far as a flow must know. The form for a new user and the form for
// signing in have the same fields, and in a single-page app even the same address.
namespace browser {

// The path includes a route after `#/`. No part of it is a `*` yet.
Whereabouts whereabouts_of(const Snapshot& snapshot);

// Whether `path` is one that `pattern` stands for.
bool path_fits(std::string_view pattern, std::string_view path);

// Of a button, a heading or a path.
bool speaks_of_signing_in(std::string_view words);

}  // namespace browser
