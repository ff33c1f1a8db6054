#pragma once

#include <optional>
#include <string>

#include "policy/event/event.hpp"
#include "policy/event/privacy.hpp"

// An agent that cannot ask is denied instead. The user may then let that very call through, once.
namespace hook {

// Keeps what a denied call was, and returns the id by which the user can let it through.
std::optional<std::string> offer_pass(const std::string& state_directory,
                                      const policy::Event& event, policy::Secrets secrets);

// Returns the call in words, or nothing if no such call was denied in the last day.
std::optional<std::string> grant_pass(const std::string& state_directory, const std::string& id);

// Whether the user has let this call through within the last day. That uses the pass up.
bool use_pass(const std::string& state_directory, const policy::Event& event);

}  // namespace hook
