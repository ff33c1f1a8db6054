#include "policy/rules/verdict.hpp"

#include <algorithm>
#include <array>

#include "text/strings.hpp"

namespace policy {
namespace {

constexpr auto kClassNames =
    std::to_array<std::string_view>({"routine", "unknown", "risky", "forbidden"});
constexpr auto kVerdictNames =
    std::to_array<std::string_view>({"none", "allow", "nudge", "ask", "deny"});

template <typename Enum>
std::optional<Enum> enumerator_named(std::span<const std::string_view> names,
                                     std::string_view name) {
  const auto found = std::ranges::find(names, text::lower(name));
  if (found == names.end()) return std::nullopt;
  return static_cast<Enum>(found - names.begin());
}

}  // namespace

std::string_view name_of(Class level) {
  return kClassNames.at(static_cast<size_t>(level));
}

std::string_view name_of(Verdict verdict) {
  return kVerdictNames.at(static_cast<size_t>(verdict));
}

std::optional<Class> class_named(std::string_view name) {
  return enumerator_named<Class>(kClassNames, name);
}

std::optional<Verdict> verdict_named(std::string_view name) {
  return enumerator_named<Verdict>(kVerdictNames, name);
}

}  // namespace policy
