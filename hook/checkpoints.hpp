#pragma once

#include <string>

#include "hook/config.hpp"
#include "hook/pipeline.hpp"
#include "undo/checkpoints.hpp"

// Checkpoints for the live hook. Replay, explain and audit never come here, and so take none.
namespace hook {

// `doctor` tries the hook under this session, with a state folder that it then removes.
inline constexpr std::string_view kSampleSession = "doctor";

undo::Settings undo_settings(const Config& config, const std::string& project);

// What a call with this plan may change. Empty if it only reads.
undo::Scope scope_of(const effects::Plan& plan);

class Checkpoints {
 public:
  Checkpoints(const policy::Event& event, const Config& config, const std::string& project)
      : event_(event), config_(config), project_(project) {}

  // Does what the event calls for: a checkpoint before a call, or a comparison after one.
  void take(const Outcome& outcome);

  // Whether a checkpoint was taken, with no gap in it, for all that the call may change.
  bool is_whole() const { return news_.is_whole; }
  const std::vector<std::string>& unsaved() const { return news_.unsaved; }

  std::string surprises() const;  // For the user and the agent.
  std::string gaps() const;       // For the user. Each sentence has a space before it.

  // For when the agent has its answer: logs the surprises, and starts any work in the background.
  void finish() const;

 private:
  const policy::Event& event_;
  const Config& config_;
  const std::string& project_;
  policy::Secrets secrets_ = config_.settings.secrets;
  undo::Settings settings_;
  undo::News news_;
};

}  // namespace hook
