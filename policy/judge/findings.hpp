#pragma once

#include <set>

#include "effects/plan.hpp"
#include "effects/tool_call.hpp"
#include "policy/judge/judgement.hpp"
#include "policy/rules/rulebook.hpp"

namespace policy {

// One pass over a plan, and what its earlier steps have shown.
struct Review {
  const effects::ToolCall& call;
  const effects::Plan& plan;
  const Rulebook& rules;

  Judgement judgement;

  bool has_stake = false;  // Some step takes what cannot be had again, or may.
  size_t doubts = 0;       // How often something was found not to be routine.
  std::set<std::string_view> written;
  std::vector<std::pair<uint64_t, std::string>> secret_files;  // Bit in Taint::sources, and name.

  // The secret file or variable that text may have come from; empty if there is none.
  std::string secret_in(const effects::Taint& taint) const;
};

// Which findings of the class `unknown` are let pass. Ordered.
enum class Waiver {
  none,
  unfamiliar,  // Inside a task with a conventional name: programs and options that no pack lists.
  all,         // Inside a command that the user marked routine.
};

// Adds the findings of one frame of a plan to a review. Where the frame is only a guess at a
// command, only harm counts, and it only asks.
struct Findings {
  Review& review;
  const effects::Frame& frame;
  Waiver waiver = Waiver::none;
  const effects::Step* step = nullptr;

  void raise(RuleId id, std::string detail) const;
  void raise(const Rule& rule, std::string detail, Class at_most = Class::forbidden) const;
  void raise_unless_saved(RuleId id, std::string detail) const;
  // Gives the finding that was just raised other advice than its rule's.
  void advise(const Rule& rule, std::string_view safer) const;
  void unfamiliar(RuleId id, std::string detail) const;  // As `raise`, unless waived.
  void add_fact(const std::string& fact) const;

  // Raises the rules on hosts or on tools that match. True if the user marked the name routine.
  bool apply_name_rules(std::string_view Rule::*patterns, const std::string& name) const;
};

}  // namespace policy
