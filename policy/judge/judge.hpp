#pragma once

#include "policy/event/event.hpp"
#include "policy/judge/judgement.hpp"
#include "policy/settings/settings.hpp"

namespace policy {

// What the rules make of each step of a plan, before trust and checkpoints are counted.
Judgement judge(const Call& call, const effects::Plan& plan, const Settings& settings);

}  // namespace policy
