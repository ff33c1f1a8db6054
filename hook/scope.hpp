// From a plan to what its checkpoint must hold.
#pragma once

#include "hook/config.hpp"
#include "policy/event/event.hpp"
#include "project/services/service.hpp"
#include "undo/store/call.hpp"
#include "undo/store/settings.hpp"

namespace hook {

// What a call with this plan may change. Empty if it only reads.
undo::Scope scope_of(const effects::Plan& plan, const std::string& checkout);

// What an opaque call saves. A session may have been started in one folder of a checkout, and may
// work in another checkout.
std::string checkout_for(const policy::Event& event, const std::string& project);

// The local databases that checkpoints would hold for a program run at the top of the project.
std::vector<project::Service> databases_in(const Config& config, const std::string& project);

undo::Settings undo_settings(const Config& config, const std::string& project);

}  // namespace hook
