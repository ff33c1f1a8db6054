#pragma once

#include <string>
#include <vector>

#include "effects/facts.hpp"
#include "policy/rules/rulebook.hpp"
#include "undo/store/record.hpp"

namespace hook {

// A rule on a path stops the calls that name it. What a script did to it is only seen afterwards.
struct Trespass {
  int64_t checkpoint;
  std::string call;
  std::string words;  // "That call changed what the rule my.migrations protects: db/0002.sql."
};

std::vector<Trespass> trespasses_in(const std::vector<undo::Record>& records,
                                    const policy::Rulebook& rules, const effects::Places& places);

}  // namespace hook
