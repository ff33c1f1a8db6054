#pragma once

#include <optional>
#include <string>

#include "hook/config.hpp"
#include "hook/pipeline.hpp"
#include "hook/trespass.hpp"
#include "project/protection.hpp"
#include "undo/checkpoints.hpp"
#include "undo/store/marks.hpp"

namespace hook {

// Says what a checkpoint would hold, and takes none: for explain, audit and observe-only mode.
class Preview : public Protector {
 public:
  Preview(const Config& config, std::string project)
      : config_(config), project_(std::move(project)) {}
  project::Protection protect(const policy::Event& event, const effects::Plan& plan) override;

  std::string obstacle_to_fence() override;

 protected:
  // The settings and the scope for one call.
  std::pair<undo::Settings, undo::Scope> prepare(const policy::Event& event,
                                                 const effects::Plan& plan) const;

  const Config& config_;
  std::string project_;
};

// Checkpoints for the live hook, for one event.
class Checkpoints : public Preview {
 public:
  using Preview::Preview;
  project::Protection protect(const policy::Event& event, const effects::Plan& plan) override;

  std::optional<policy::Changes> look_back(const policy::Event& event) override;
  std::vector<std::string> unpushed_commits() override;

  // Once the event is decided: notes the verdict on a call, and gathers what is to be told.
  void follow(const policy::Event& event, const Outcome& outcome, const effects::Places& places);

  std::string surprises() const;                                  // For the user and the agent.
  const std::vector<std::string>& gaps() const { return gaps_; }  // For the user.

  const std::string& undone() const { return undone_; }  // For the agent: what the user has undone.
  const undo::News& news() const { return news_; }
  const std::vector<Trespass>& trespasses() const { return trespasses_; }

  // For when the agent has its answer: logs the surprises, and starts any work in the background.
  void finish(const policy::Event& event) const;

 private:
  void follow_call(const policy::Event& event, const Outcome& outcome);

  undo::Settings settings_;
  undo::News news_;
  std::vector<Trespass> trespasses_;
  std::string undone_;
  std::vector<std::string> gaps_;
  std::vector<undo::Letter> letters_;
  undo::Backlog backlog_;
};

std::string loss_of(const undo::Surprise& surprise);  // In a sentence.
bool can_be_restored(const undo::Surprise& surprise);

// How the user would start this program.
std::string program_to_type();

}  // namespace hook
