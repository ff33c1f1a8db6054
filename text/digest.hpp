#pragma once

#include <string>
#include <string_view>

namespace text {

// SHA-256, as 64 hexadecimal digits.
std::string digest(std::string_view bytes);

}  // namespace text
