// Hooks cannot change effort or tools once a session runs, so one request chooses both before it
// starts. Each choice is made only if Jev is sure of it, and never against the user's own flag.
#pragma once

#include <string>
#include <vector>

#include "jev/client.hpp"
#include "policy/event/privacy.hpp"

namespace agents {

struct LaunchWish {
  std::string prompt;
  std::vector<std::string> arguments;  // The user's own, for the agent.
  std::string project;
  std::string obstacle;  // Why Jev must not be asked; empty if it may.
  bool uses_environment = true;
  bool dry_run = false;
  policy::Secrets secrets;
  jev::Limits limits;
};

struct LaunchChoice {
  std::vector<std::string> words;  // The command that starts the usual agent.
  std::vector<std::string> notes;  // Any trouble is a note, and chooses nothing.
};

LaunchChoice choose_launch(const LaunchWish& wish, jev::Service& jev);

}  // namespace agents
