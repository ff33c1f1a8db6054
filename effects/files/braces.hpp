#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace effects {

// a{b,c} and {1..3}, as bash expands them. Throws TooComplex past 10,000 words or 4 MiB.
std::vector<std::string> expand_braces(std::string_view word);

}  // namespace effects
