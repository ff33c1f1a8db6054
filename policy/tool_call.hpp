#pragma once

#include "policy/assessment.hpp"
#include "policy/event.hpp"
#include "policy/facts.hpp"
#include "policy/session.hpp"
#include "policy/settings.hpp"

namespace policy {

// Reads a call of any tool into its effects and findings.
Assessment assess(const Event& event, const Settings& settings, const Places& places, Facts& facts,
                  const Session& session);

}  // namespace policy
