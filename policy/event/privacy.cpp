#include "policy/event/privacy.hpp"

#include <algorithm>

#include "text/redact.hpp"
#include "text/strings.hpp"

namespace policy {
namespace {

// Read past the cut, so that a secret which straddles it is still recognised.
constexpr size_t kSlack = 8192;
constexpr size_t kBytesPerValue = 8;

}  // namespace

std::string sanitised(std::string_view text, size_t bytes, Secrets secrets) {
  std::string clean = text::redact(text.substr(0, bytes + kSlack), secrets);
  if (text.size() > bytes + kSlack) clean.resize(clean.find_last_of(" \n") + 1);
  return text::clip(clean, bytes);
}

std::string sanitised_ends(std::string_view text, size_t bytes, Secrets secrets) {
  if (text.size() <= bytes) return text::redact(text, secrets);
  const std::string_view end = text.substr(text.size() - std::min(text.size(), bytes + kSlack));
  return sanitised(text, bytes / 2, secrets) +
         text::clip_front(text::redact(end, secrets), bytes / 2);
}

Json Budget::fit(const Json& value) {
  return text::redact_json(copy(value), secrets_);
}

std::string Budget::copy_text(const std::string& text) {
  const size_t kept = std::min({text.size(), room_, longest_});
  room_ -= kept;
  if (kept == text.size()) return text;
  cut_ = true;
  return sanitised(text, std::max<size_t>(kept, 200), secrets_);
}

Json Budget::copy(const Json& value) {
  room_ -= std::min(room_, kBytesPerValue);
  if (value.is_string()) return copy_text(value.get_ref<const std::string&>());
  if (!value.is_structured()) return value;
  Json result(value.type());
  for (const auto& [key, item] : value.items()) {
    // A few short fields still go in after a long one, such as the path after the content.
    if (room_ == 0 && (result.size() >= 8 || item.is_structured())) {
      cut_ = true;
      break;
    }
    if (value.is_array()) {
      result.push_back(copy(item));
    } else {
      const std::string name = copy_text(key);
      result[name] = copy(item);
    }
  }
  return result;
}

}  // namespace policy
