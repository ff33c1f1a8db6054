#include "shell/escapes.hpp"

#include <charconv>

namespace shell {
namespace {

// Takes up to `digits` digits off `text`; false if there is none.
bool take_number(std::string_view& text, size_t digits, int base, unsigned& value) {
  const std::string_view field = text.substr(0, digits);
  const auto [end, error] = std::from_chars(field.data(), field.data() + field.size(), value, base);
  if (error != std::errc()) return false;
  text.remove_prefix(static_cast<size_t>(end - field.data()));
  return true;
}

void append_utf8(unsigned code, std::string& out) {
  const int extra = code < 0x80 ? 0 : code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
  const unsigned lead = extra == 0 ? 0 : 0xFF80U >> extra;
  out += static_cast<char>(lead | (code >> (6 * extra)));
  for (int i = extra - 1; i >= 0; --i) out += static_cast<char>(0x80 | ((code >> (6 * i)) & 0x3F));
}

}  // namespace

std::string decode_escapes(std::string_view text, bool zero_prefixed) {
  constexpr std::string_view kLetters = "abeEfnrtv\\'\"?";
  constexpr std::string_view kMeanings = "\a\b\x1b\x1b\f\n\r\t\v\\'\"?";
  std::string out;
  for (size_t at = 0; (at = text.find('\\')) != std::string_view::npos && at + 1 < text.size();) {
    out += text.substr(0, at);
    text.remove_prefix(at + 1);
    const char letter = text[0];
    unsigned code = 0;
    if (take_number(text, zero_prefixed && letter == '0' ? 4 : 3, 8, code)) {
      out += static_cast<char>(code);
      continue;
    }
    text.remove_prefix(1);
    if (const size_t known = kLetters.find(letter); known != std::string_view::npos) {
      out += kMeanings[known];
    } else if (letter == 'x' && take_number(text, 2, 16, code)) {
      out += static_cast<char>(code);
    } else if ((letter == 'u' || letter == 'U') &&
               take_number(text, letter == 'u' ? 4 : 8, 16, code)) {
      append_utf8(code, out);
    } else if (letter == 'c' && !text.empty()) {
      out += static_cast<char>(text[0] & 0x1F);
      text.remove_prefix(1);
    } else {
      out += {'\\', letter};
    }
  }
  return out.append(text);
}

}  // namespace shell
