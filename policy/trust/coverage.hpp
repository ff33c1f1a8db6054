#pragma once

#include <optional>

#include "effects/plan.hpp"
#include "effects/tool_call.hpp"
#include "policy/rules/rulebook.hpp"

// Which name in `trust` covers a finding. Trust excuses findings one by one, so whatever else a
// trusted command does is judged as before.
namespace policy {

// Where in a plan a finding arose.
struct Site {
  const effects::ToolCall& call;
  const effects::Plan& plan;
  const Rulebook& rules;

  const effects::Frame& frame;
  const effects::Step* step;  // Null for a finding about the command or the call as a whole.
};

struct Cover {
  Trust trust;
  const Rule* rule = nullptr;    // The one in policy/rules/trust.yaml, if it came from there.
  std::optional<Trust> or_else;  // Another name that covers it too.
};

std::optional<Cover> cover_for(const Site& site, RuleId finding);

}  // namespace policy
