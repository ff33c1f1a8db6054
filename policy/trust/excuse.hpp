#pragma once

#include <span>

#include "effects/tool_call.hpp"
#include "policy/judge/judgement.hpp"
#include "policy/settings/settings.hpp"
#include "project/protection.hpp"

namespace policy {

// The one place where a finding is lifted: by the user's `trust`, by a yes earlier in the session,
// or by a checkpoint that holds the file. What is left has no repeats.
Judgement excuse(Judgement judgement, const Call& call, const effects::Plan& plan,
                 const project::Protection& protection, const Settings& settings,
                 std::span<const std::string> consents);

}  // namespace policy
