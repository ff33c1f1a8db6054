#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "fence/gate.hpp"

namespace fence {

struct Refusal {
  std::string path;       // Empty if the output does not say.
  bool for_good = false;  // It is a credential or a file of the guard's, which no setting opens.
};

// The kernel tells nobody of a refusal, so it is read from what a fenced call printed.
std::optional<Refusal> refusal_in(std::string_view output, bool failed, const Ticket& ticket,
                                  const std::string& home);

}  // namespace fence
