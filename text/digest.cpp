#include "text/digest.hpp"

#include <sha2.h>

#include <array>
#include <cstdint>

namespace text {

std::string digest(std::string_view bytes) {
  std::array<char, SHA256_DIGEST_STRING_LENGTH> hex{};
  return SHA256Data(reinterpret_cast<const uint8_t*>(bytes.data()), bytes.size(), hex.data());
}

}  // namespace text
