#include "effects/tasks/toml.hpp"

#include <algorithm>
#include <string>

#include "text/digest.hpp"
#include "text/strings.hpp"

// toml++ asserts that a table header is well formed just before it would report that it is not.
// With NDEBUG it ignores TOML_ASSERT and lets the compiler assume the condition instead.
#pragma push_macro("NDEBUG")
#undef NDEBUG
#define TOML_ASSERT(condition) static_cast<void>(0)
#define TOML_EXCEPTIONS 0
#define TOML_ENABLE_FORMATTERS 0
#include <toml++/toml.h>
#pragma pop_macro("NDEBUG")

namespace effects {
namespace {

// Each dot of a key opens a table, and toml++ walks tables by recursion.
constexpr ptrdiff_t kMostTomlDots = 2000;

// toml++ has undefined behaviour when it asks whether an accented letter is a blank, so it is given
// ASCII only: any other byte becomes a marker and a number. The marker is a digest of the document,
// which the document therefore cannot spell.
class AsciiSpelling {
 public:
  explicit AsciiSpelling(std::string_view source)
      : marker_('%' + text::digest(source).substr(0, 16)) {}

  std::string encoded(std::string_view bytes) const {
    std::string ascii;
    for (const char c : bytes) {
      const auto byte = static_cast<unsigned char>(c);
      ascii += byte < 128 ? std::string(1, c) : marker_ + std::to_string(byte);
    }
    return ascii;
  }

  std::string decoded(std::string_view ascii) const {
    constexpr size_t kDigits = 3;
    std::string bytes;
    for (size_t at = 0; (at = ascii.find(marker_)) != std::string_view::npos;) {
      bytes += ascii.substr(0, at);
      bytes +=
          static_cast<char>(std::stoi(std::string(ascii.substr(at + marker_.size(), kDigits))));
      ascii.remove_prefix(at + marker_.size() + kDigits);
    }
    return bytes.append(ascii);
  }

 private:
  std::string marker_;
};

Json json_of_toml(const toml::node& node, const AsciiSpelling& spelling) {
  Json value;
  if (const toml::table* table = node.as_table()) {
    value = Json::object();
    for (const auto& [key, item] : *table)
      value[spelling.decoded(key.str())] = json_of_toml(item, spelling);
  } else if (const toml::array* array = node.as_array()) {
    value = Json::array();
    for (const toml::node& item : *array) value.push_back(json_of_toml(item, spelling));
  } else if (const auto* string = node.as_string()) {
    value = spelling.decoded(string->get());
  } else if (const auto* flag = node.as_boolean()) {
    value = flag->get();
  }
  return value;
}

}  // namespace

std::optional<Json> parse_toml(std::string_view source) {
  if (std::ranges::count(source, '.') > kMostTomlDots) return std::nullopt;
  const AsciiSpelling spelling(source);
  const toml::parse_result parsed = toml::parse(spelling.encoded(text::without_bom(source)));
  if (!parsed) return std::nullopt;
  return json_of_toml(parsed.table(), spelling);
}

}  // namespace effects
