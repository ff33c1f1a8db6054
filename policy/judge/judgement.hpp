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
  // Where in the plan it arose. There is no step for a finding about a command as a whole.
  const effects::Frame* frame = nullptr;
  const effects::Step* step = nullptr;
  bool unless_saved = false;  // It holds only if the checkpoint lacks the step's file.
  std::string consent;  // If the user says yes, this is noted, and the session is not asked again.
};

// What the rules make of one plan. It points into that plan.
struct Judgement {
  std::vector<Finding> findings;
  std::vector<const Rule*> loosened_by;       // The routine rules that matched.
  std::vector<std::string> facts;             // What git and the file system said, in words.
  std::vector<std::string> unknown_programs;  // With the subcommand, if it seems to have one.

  // Set by `excuse`.
  TrustSet trusted;  // The names in the user's `trust` that lifted a finding.
  // Further names that would lift every finding that is left; empty if some would remain.
  TrustSet trust_that_helps;
  bool trust_withheld = false;  // It would have lifted a finding, had the call been protected.

  // The first of the strictest findings; null for a routine call.
  const Finding* strictest() const;
  Class level() const;
};

}  // namespace policy
