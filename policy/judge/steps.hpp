#pragma once

#include "policy/judge/findings.hpp"

// The findings for each kind of step. Each function is in the file named after it.
namespace policy {

// The rules that match a command. Returns the waiver for everything that the command does.
Waiver judge_command(const Findings& findings);

// Whether the command only prints its help, so that none of its steps will happen.
bool only_prints_help(const Findings& findings);

void judge_access(const Findings& findings, effects::Effect effect, const effects::Access& access);
void judge_stake(const Findings& findings, const effects::Stake& stake);

// Returns whether the user marked the host routine.
bool judge_transfer(const Findings& findings, const effects::Transfer& transfer);

void judge_cause(const Findings& findings, const effects::Opaque& opaque);
void judge_remark(const Findings& findings, const effects::Remark& remark);

}  // namespace policy
