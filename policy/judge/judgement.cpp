#include "policy/judge/judgement.hpp"

#include <algorithm>

namespace policy {

const Finding* Judgement::strictest() const {
  const auto found = std::ranges::max_element(findings, {}, &Finding::level);
  return found == findings.end() ? nullptr : &*found;
}

Class Judgement::level() const {
  const Finding* finding = strictest();
  return finding == nullptr ? Class::routine : finding->level;
}

}  // namespace policy
