#pragma once

#include <optional>
#include <string_view>

#include "text/json.hpp"

namespace effects {

// The tables, arrays, strings and booleans of a TOML document; any other value reads as null.
// Nothing if `source` is not TOML, or has thousands of dots. Safe on any bytes.
std::optional<Json> parse_toml(std::string_view source);

}  // namespace effects
