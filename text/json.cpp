#include "text/json.hpp"

#include <algorithm>

#include "text/strings.hpp"

namespace text {
namespace {

enum class Surrogate { none, high, low };

Surrogate surrogate_at(std::string_view source, size_t at) {
  if (at + 6 > source.size() || source.substr(at, 2) != "\\u" || to_lower(source[at + 2]) != 'd') {
    return Surrogate::none;
  }
  const char digit = to_lower(source[at + 3]);
  if (digit < '8') return Surrogate::none;
  return digit < 'c' ? Surrogate::high : Surrogate::low;
}

// The offsets of lone surrogate escapes, or nothing when the text is past a limit.
std::optional<std::vector<size_t>> survey(std::string_view source) {
  std::vector<size_t> lone;
  int depth = 0;
  size_t values = 0;
  bool in_string = false;
  for (size_t i = 0; i < source.size(); ++i) {
    const char c = source[i];
    if (c == '"') {
      in_string = !in_string;
    } else if (c == '\\') {
      const Surrogate kind = surrogate_at(source, i);
      if (kind == Surrogate::high && surrogate_at(source, i + 6) == Surrogate::low) {
        i += 6;
      } else if (kind != Surrogate::none) {
        lone.push_back(i);
      }
      ++i;
    } else if (!in_string) {
      if (c == '{' || c == '[') ++depth;
      if (c == '}' || c == ']') --depth;
      if (c == ',' || c == '{' || c == '[') ++values;
      if (c == '\0' || depth > kMaxJsonDepth || values > kMaxJsonValues) return std::nullopt;
    }
  }
  return lone;
}

}  // namespace

std::optional<Json> parse_json(std::string_view source) {
  const auto lone = survey(source);
  if (!lone) return std::nullopt;
  std::string mended;
  if (!lone->empty()) {
    mended = source;
    for (const size_t at : *lone) mended.replace(at + 2, 4, "fffd");
    source = mended;
  }
  Json value = Json::parse(source, nullptr, false);
  if (value.is_discarded()) return std::nullopt;
  return std::optional<Json>(std::in_place, std::move(value));
}

std::string dump(const Json& value, int indent) {
  return value.dump(indent, ' ', false, Json::error_handler_t::replace);
}

const Json& field(const Json& object, std::string_view key) {
  static const Json null;
  const auto found = object.find(key);
  return found == object.end() ? null : *found;
}

const std::string& string_field(const Json& object, std::string_view key) {
  static const std::string empty;
  const Json& value = field(object, key);
  return value.is_string() ? value.get_ref<const std::string&>() : empty;
}

std::optional<double> number_field(const Json& object, std::string_view key) {
  const Json& value = field(object, key);
  return value.is_number() ? std::optional(value.get<double>()) : std::nullopt;
}

long long integer_field(const Json& object, std::string_view key) {
  // Half the range leaves room for a sum, and a double would round a time in nanoseconds.
  constexpr long long kMost = 1LL << 62;
  const Json& value = field(object, key);
  if (value.is_number_integer() && value > -kMost && value < kMost) return value.get<long long>();
  return static_cast<long long>(std::clamp(number_field(object, key).value_or(0), -1e18, 1e18));
}

bool flag_field(const Json& object, std::string_view key) {
  const Json& value = field(object, key);
  return value.is_boolean() && value.get<bool>();
}

std::vector<std::string> strings_field(const Json& object, std::string_view key) {
  std::vector<std::string> strings;
  for (const Json& item : field(object, key)) {
    if (item.is_string()) strings.push_back(item.get<std::string>());
  }
  return strings;
}

}  // namespace text
