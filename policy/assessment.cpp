#include "policy/assessment.hpp"

#include <algorithm>
#include <array>

namespace policy {

std::string_view name_of(Effect::Kind kind) {
  constexpr auto kNames = std::to_array<std::string_view>(
      {"run", "list", "read", "write", "delete", "chmod", "connect", "send"});
  return kNames.at(static_cast<size_t>(kind));
}

const Finding* Assessment::strictest() const {
  const auto found = std::ranges::max_element(findings, {}, &Finding::level);
  return found == findings.end() ? nullptr : &*found;
}

Class Assessment::level() const {
  const Finding* finding = strictest();
  return finding == nullptr ? Class::routine : finding->level;
}

}  // namespace policy
