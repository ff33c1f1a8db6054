#include "text/unicode.hpp"

#include <utf8proc.h>

#include <cstdlib>
#include <memory>

#include "text/strings.hpp"

namespace text {

std::string folded(std::string_view text) {
  // Unicode's tables are large, and most names do not need them paged in.
  if (std::ranges::none_of(text, [](char c) { return (c & 0x80) != 0; })) return lower(text);
  utf8proc_uint8_t* mapped = nullptr;
  const utf8proc_ssize_t size = utf8proc_map(
      reinterpret_cast<const utf8proc_uint8_t*>(text.data()), std::ssize(text), &mapped,
      static_cast<utf8proc_option_t>(UTF8PROC_STABLE | UTF8PROC_COMPOSE | UTF8PROC_CASEFOLD));
  const std::unique_ptr<utf8proc_uint8_t, void (*)(void*)> owner(mapped, std::free);
  return size < 0 ? lower(text) : std::string(mapped, mapped + size);
}

}  // namespace text
