#pragma once

#include <string>
#include <string_view>

// The guard can be registered more than once: in settings, by a plugin and by a project. The
// agent then starts each registration at the same time with the same event. The first to arrive
// claims the event, and the others stay silent. Deciding from the settings which one is in charge
// would be cheaper, but a file can name a hook that the client never runs.
namespace hook {

// False only if another registration claimed these very bytes in the last few seconds. A
// registration never yields to itself, so an event that really comes twice is answered twice.
bool claim_event(const std::string& state_directory, std::string_view event,
                 std::string_view registration);

}  // namespace hook
