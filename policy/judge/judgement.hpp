#pragma once

#include <string>
#include <vector>

#include "policy/rules/rule.hpp"

namespace policy {

// Why a call is more than routine.
struct Finding {
  Class level;
  const Rule* rule;
  std::string detail;
  std::string_view safer;  // Takes the place of the rule's advice, where that would not help.
};

// Whether a checkpoint would hold what a call loses. Ordered from the best.
enum class Undoable { yes, in_project, no };

// What the rules make of one plan.
struct Judgement {
  std::vector<Finding> findings;
  std::vector<const Rule*> loosened_by;       // The user's routine rules that matched.
  std::vector<std::string> facts;             // What git and the file system said, in words.
  std::vector<std::string> unknown_programs;  // With the subcommand, if it seems to have one.

  Undoable undoable = Undoable::yes;

  TrustSet trusted;  // The names in the user's `trust` that excused a finding.
  // Further names that would excuse every finding that is left; empty if some would remain.
  TrustSet trust_that_helps;

  // Whether the call is routine only because a checkpoint would let it be undone.
  bool needs_checkpoint() const { return trusted.has(Trust::code) || trusted.has(Trust::discards); }

  // The first of the strictest findings; null for a routine call.
  const Finding* strictest() const;
  Class level() const;
};

}  // namespace policy
