#pragma once

#include <string>
#include <string_view>

namespace shell {

// Backslash escapes as $'...' and printf's format read them. `echo -e` and %b differ in one way,
// which `zero_prefixed` selects: an octal escape is \0 and three more digits.
std::string decode_escapes(std::string_view text, bool zero_prefixed = false);

}  // namespace shell
