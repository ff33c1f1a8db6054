#include "text/digest.hpp"

#include <sha2.h>

#include <array>
#include <cstdint>

namespace text {

std::string digest(std::string_view bytes) {
  std::array<char, SHA256_DIGEST_STRING_LENGTH> hex{};
  return SHA256Data(reinterpret_cast<const uint8_t*>(bytes.data()), bytes.size(), hex.data());
}

uint32_t short_hash(std::string_view bytes) {
  return static_cast<uint32_t>(std::stoul(digest(bytes).substr(0, 8), nullptr, 16));
}

}  // namespace text
