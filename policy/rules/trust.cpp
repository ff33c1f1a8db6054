#include "policy/rules/trust.hpp"

#include "text/strings.hpp"

namespace policy {

std::string_view name_of(Trust trust) {
  return text::split(kTrustWords).at(static_cast<size_t>(trust) + 1);
}

void add_named(TrustSet& set, std::string_view word) {
  for (const Trust trust : kTrusts) {
    if (word == name_of(trust) || (word == "everyday" && trust != Trust::discards)) set.add(trust);
  }
}

}  // namespace policy
