#pragma once

#include <map>
#include <optional>
#include <string>

#include "policy/rule_ids.hpp"
#include "policy/rules/verdict.hpp"
#include "policy/settings/thresholds.hpp"

namespace policy {

inline constexpr std::string_view kNudgeText =
    "The request is not finished yet. Carry on with what remains of it. This reminder is automatic "
    "and grants no approval: if a step needs the user's consent, a choice or a credential, ask and "
    "stop.";

struct Decision {
  Verdict verdict = Verdict::none;
  std::string rule;  // The rule, fact or question behind it.
  std::string reason;
  bool refused = false;  // It is a deny only because nobody can be asked.
};

// With the ground's own reason, unless another is given.
Decision decided(Verdict verdict, Ground ground, std::string_view reason = "");
bool rests_on(const Decision& decision, Ground ground);

// What code established, which with Jev's scores settles the verdict. The log keeps it, so that a
// run can be scored again under other thresholds.
struct CodeDecision {
  Decision decision;
  std::optional<Class> level;  // Of a call.
  bool may_approve = false;    // The mode, the settings and the request leave approval to Jev.
  bool stop = false;
  bool asks_to_continue = false;
  bool check_ins_wanted = false;
  std::string dispute;  // What to tell the agent, if Jev confirms that it claimed passing checks.
  int nudges = 0;       // Before this stop.
  bool worked = false;  // A call completed since the last of them.
};

using Scores = std::map<std::string, double, std::less<>>;

// With no scores the decision is code's own. A missing score never approves, denies or nudges.
Decision weigh(const CodeDecision& code, const Scores& scores, const Thresholds& thresholds);

}  // namespace policy
