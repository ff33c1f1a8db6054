#pragma once

#include <nlohmann/json.hpp>
#include <optional>
#include <string>
#include <string_view>

using Json = nlohmann::json;

// nlohmann/json throws on lone surrogates, on dumping cut UTF-8 and on a field of another type,
// and recurses without limit when it copies. These functions do none of that.
namespace text {

inline constexpr int kMaxJsonDepth = 256;
inline constexpr size_t kMaxJsonValues = 2'000'000;

// Nothing if `source` is not JSON, or is past either limit.
std::optional<Json> parse_json(std::string_view source);
std::string dump(const Json& value, int indent = -1);

// A missing field, or one of another type, reads as null, empty or nothing.
const Json& field(const Json& object, std::string_view key);
const std::string& string_field(const Json& object, std::string_view key);
std::optional<double> number_field(const Json& object, std::string_view key);
long long integer_field(const Json& object, std::string_view key);
bool flag_field(const Json& object, std::string_view key);
std::vector<std::string> strings_field(const Json& object, std::string_view key);

}  // namespace text
