#include "effects/value.hpp"

#include "text/redact.hpp"
#include "text/strings.hpp"

namespace effects {

void Taint::add(const Taint& other) {
  file = file || other.file;
  download = download || other.download;
  hidden = hidden || other.hidden;
  links = links || other.links;
  root = root || other.root;
  partial = partial || other.partial;
  nuls = nuls || other.nuls;
  pattern = pattern || other.pattern;
  job = job || other.job;
  sources |= other.sources;
  if (secret.empty()) secret = other.secret;
}

void Value::append(const Value& other) {
  constexpr size_t kLongest = size_t{8} << 20;
  if (!other.text.empty()) file = text.empty() ? other.file : "";
  const auto is_other_text = [](const Value& part) {
    return !part.taint.job && !text::trim(part.text).empty();
  };
  const bool mixes = taint.job != other.taint.job && (is_other_text(*this) || is_other_text(other));
  if (text.size() + other.text.size() <= kLongest) {
    text += other.text;
  } else if (!text.ends_with(kAnyText)) {
    text += kAnyText;
  }
  taint.add(other.taint);
  if (mixes) taint.job = false;
}

Value unknown_value(Taint taint) {
  return {std::string(1, kAnyText), std::move(taint)};
}

std::string as_path(const Value& value) {
  const std::string& text = value.text;
  if (!value.taint.pattern) return text;
  std::string path;
  for (size_t i = 0; i < text.size(); ++i) {
    const size_t end = text[i] == '[' ? text.find_first_of("]/", i + 2) : std::string::npos;
    const bool is_set = end != std::string::npos && text[end] == ']';
    path += is_set || text[i] == '*' || text[i] == '?' ? kAnyWord : text[i];
    if (is_set) i = end;
  }
  return path;
}

std::string shown(std::string_view text) {
  std::string result = text::clip(text::redact(text.substr(0, 1024)), 160);
  if (Value{result}.known()) return result;
  for (const char hole : kHoles) result = text::replace_all(result, {&hole, 1}, "…");
  return result;
}

}  // namespace effects
