#pragma once

#include <span>
#include <string>
#include <string_view>

#include "text/json.hpp"

// Text on its way to Jev, the state or the log: redacted, then cut to size.
namespace policy {

using Secrets = std::span<const std::string>;

std::string sanitised(std::string_view text, size_t bytes, Secrets secrets);

// Keeps the start and the end, where a prompt or a message usually says what matters.
std::string sanitised_ends(std::string_view text, size_t bytes, Secrets secrets);

// Copies values until about `bytes` are used up, and remembers whether anything was left out.
class Budget {
 public:
  Budget(size_t bytes, Secrets secrets) : Budget(bytes, bytes, secrets) {}
  Budget(size_t bytes, size_t bytes_per_text, Secrets secrets)
      : room_(bytes), longest_(bytes_per_text), secrets_(secrets) {}

  Json fit(const Json& value);
  bool cut() const { return cut_; }

 private:
  Json copy(const Json& value);
  std::string copy_text(const std::string& text);

  size_t room_;
  size_t longest_;
  Secrets secrets_;
  bool cut_ = false;
};

}  // namespace policy
