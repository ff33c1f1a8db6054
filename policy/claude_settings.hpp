#pragma once

#include <map>
#include <string>
#include <string_view>

#include "policy/decide.hpp"

// Claude Code's settings can turn the hook off, or change its environment and with it the endpoint
// and the thresholds.
namespace policy {

// Whether a variable of this name changes what the guard does.
bool steers_guard(std::string_view variable);

// The first word in text bound for a settings file that would do either; empty if there is none.
std::string threat_in(std::string_view text);

// A digest of the hooks in a settings file that run this program or, failing those, of its
// enabling our plugin. Empty if it does neither.
std::string registration_in(std::string_view settings);

// That digest for each settings file that has one.
std::map<std::string, std::string> registrations_of(const Places& places, Facts& facts);

// Denies a change that weakens the guard, which keeps it out of the running session.
Opening open_config_change(const Event& event, const Context& context);

}  // namespace policy
