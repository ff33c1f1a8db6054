// An agent says nothing when it drops a hook, so each way of losing the guard is checked here.
#pragma once

#include <functional>

#include "agents/registration/registration.hpp"
#include "jev/endpoint.hpp"

namespace setup {

using agents::Check;
using agents::Examination;

// Runs every check for a session started in the working directory, reporting each as it comes.
void examine(const agents::Registration& agent, const std::function<void(const Check&)>& report);

// Only reads the agent's settings, which `install` does too. Throws std::runtime_error.
Examination read_settings(const agents::Registration& agent,
                          std::function<void(const Check&)> report);

void check_configuration(const Examination& exam);
void check_undo(const Examination& exam);
void check_fence(const Examination& exam);
std::string key_advice(const jev::Endpoint& endpoint);

}  // namespace setup
