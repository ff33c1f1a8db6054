#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace text {

// SHA-256, as 64 hexadecimal digits.
std::string digest(std::string_view bytes);
// Its first 32 bits, for where a rare clash does little harm.
uint32_t short_hash(std::string_view bytes);

}  // namespace text
