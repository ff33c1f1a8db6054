#pragma once

#include <functional>
#include <string_view>

#include "effects/facts.hpp"
#include "jev/endpoint.hpp"
#include "policy/agent_settings.hpp"
#include "policy/session/session.hpp"
#include "policy/settings.hpp"

namespace policy {

// All that a decision may depend on, apart from the event and Jev's answers.
struct Context {
  const Settings& settings;
  const effects::Places& places;
  effects::Facts& facts;
  const Session& session;
  std::function<std::string_view()> seen;  // Loaded only for a call that could be planted.
  jev::Variables variable;                 // The hook's environment.
  // What a call that changes the agent's settings would do to the guard; empty if nothing.
  std::function<std::string(const effects::Plan&)> threat_to_settings;
  AgentSettings agent;
};

}  // namespace policy
