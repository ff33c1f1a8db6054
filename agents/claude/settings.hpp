#pragma once

#include <array>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "policy/session/session.hpp"

// Claude Code's settings can turn the hook off, or change its environment and with it the endpoint
// and the thresholds.
namespace agents::claude {

// Whether a variable of this name changes what the guard does.
bool steers_guard(std::string_view variable);

// A digest of the hooks in a settings file that run this program or, failing those, of its
// enabling our plugin. Empty if it does neither.
std::string registration_in(std::string_view settings);

// That digest for each settings file that has one.
std::map<std::string, std::string> registrations_of(const effects::Places& places,
                                                    effects::Facts& facts);

inline constexpr auto kHookEvents = std::to_array<std::string_view>(
    {"SessionStart", "UserPromptSubmit", "PreToolUse", "PreSkillShellCommand", "PermissionRequest",
     "PermissionDenied", "PostToolUse", "PostToolUseFailure", "Stop", "ConfigChange"});

// See the functions of Agent.
std::vector<std::string> unheard_events(const effects::Places& places, effects::Facts& facts);
std::string threat_of_call(const policy::Call& call, const effects::Plan& plan,
                           effects::Facts& facts);
std::string threat_of_change(const policy::SettingsChange& change, const policy::Session& session,
                             const effects::Places& places, effects::Facts& facts);

}  // namespace agents::claude
