#pragma once

#include <functional>
#include <optional>
#include <string>

#include "hook/config.hpp"
#include "hook/pipeline.hpp"
#include "replay/answers.hpp"

// Fixtures and decision logs through the hook's own pipeline. State lives in the process and facts
// come from the fixture, so nothing on this machine is read or changed but the configuration.
namespace replay {

struct Result {
  size_t line = 0;
  std::string error;  // Set for a line that cannot be replayed.
  std::string event;
  std::string tool;
  std::string input;  // Redacted.
  std::string note;
  std::optional<policy::Verdict> expected;
  std::optional<policy::Verdict> logged;  // For a line of the log: what was decided then.
  std::string source;                     // Of the answers: scripted, recorded, live, or empty.
  hook::Outcome outcome;
  policy::Thresholds thresholds;

  bool as_expected() const { return !expected || expected == outcome.decision.verdict; }
};

struct Sources {
  const hook::ConfigFile& user_config;
  jev::Variables variable;
  jev::Service* live = nullptr;
  Recording* recording = nullptr;
  std::optional<jev::Limits>
      limits;  // Of the model behind those two, whatever a fixture configures.
};

// Each file starts with fresh state. Throws std::runtime_error if it cannot be read.
void replay_file(const std::string& path, const Sources& sources,
                 const std::function<void(const Result&)>& report);

}  // namespace replay
