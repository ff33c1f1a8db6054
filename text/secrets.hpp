#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "text/json.hpp"

namespace text {

// By its name, or by its shape: a known kind of token, or a card number.
bool is_secret_value(std::string_view name, std::string_view value);

// The secret values of browser tasks. A page may echo one long after it was typed.
class Secrets {
 public:
  void add(std::string_view value);

  // Hides them, also as a URL or a page would spell them, and changes nothing else.
  std::string scrub(std::string_view source) const;
  Json scrub_json(const Json& value) const;

  // For Jev and the log: also hides whatever else looks like a secret.
  std::string redact(std::string_view source) const;

 private:
  std::vector<std::string> spellings_;  // Longest first.
};

}  // namespace text
