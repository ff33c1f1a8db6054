#pragma once

#include <string>

#include "hook/checkpoints.hpp"
#include "hook/live_facts.hpp"

namespace hook {

// The hook's own path through an event, on this machine, for explain, allow and audit. Nothing is
// saved, sent or logged.
class DryRun {
 public:
  DryRun(std::string folder, Config settings, const agents::Agent& agent = agents::usual_agent())
      : project(std::move(folder)), config(std::move(settings)), agent_(agent) {}
  DryRun(const DryRun&) = delete;

  // The outcome points to the rules in `config`.
  Outcome handle(const policy::Event& event) & {
    LiveFacts facts(project);
    return hook::handle(event, {config.settings, places_, facts, preview_, memory_, jev_, agent_});
  }

  const std::string project;
  Config config;

 private:
  const agents::Agent& agent_;
  effects::Places places_ = live_places(project, config, agent_);
  Preview preview_{config, project};
  ScratchMemory memory_;
  Offline jev_;
};

}  // namespace hook
