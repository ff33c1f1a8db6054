#pragma once

#include <string_view>

// What a name or a value says about itself, wherever it stands.
namespace text::redaction {

enum class Secrecy {
  none,
  perhaps,  // Such as `key` or `salt`: the value is hidden if it looks made up.
  sure,
};

Secrecy secrecy_of(std::string_view name);

bool has_known_issuer(std::string_view word);
// A token of a known issuer, or a long random string.
bool is_token(std::string_view word);

// One word that mixes letters with digits or signs, and is no path, address or reference.
bool looks_made_up(std::string_view value);

}  // namespace text::redaction
