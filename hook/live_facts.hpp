#pragma once

#include <map>

#include "effects/facts.hpp"
#include "hook/git.hpp"
#include "undo/store/settings.hpp"

namespace hook {

// This machine's files and repositories, for one call: answers are cached and git has one deadline.
class LiveFacts : public effects::Facts {
 public:
  explicit LiveFacts(undo::Settings checkpoints)
      : checkpoints_(std::move(checkpoints)), git_(checkpoints_.project) {}

  // `checkpointed` is an estimate, until a checkpoint has shown what it lacks.
  void set_unsaved(std::vector<std::string> paths) { unsaved_ = std::move(paths); }

  effects::Entry entry(const std::string& path) override;
  std::optional<std::vector<std::string>> children(const std::string& folder) override;
  std::optional<std::string> contents(const std::string& path) override;
  std::string variable(const std::string& name) override;
  bool checkpoints_on() override;
  bool checkpointed(const std::string& path) override;
  std::optional<std::vector<effects::Change>> changes(const std::string& repository,
                                                      const std::string& within) override;
  std::string obstacle(const std::string& repository) override;
  std::optional<effects::Branches> branches(const std::string& repository) override;
  std::optional<effects::Remotes> remotes(const std::string& repository) override;
  std::optional<size_t> stashes(const std::string& repository) override;
  std::optional<std::vector<std::string>> files_in(const std::string& repository,
                                                   const std::string& revision) override;
  std::optional<std::vector<std::string>> untracked_folders(const std::string& repository) override;
  std::optional<std::vector<std::string>> changed_since(const std::string& repository,
                                                        const std::string& revision) override;
  std::optional<size_t> commits_left(const std::string& repository, const std::string& branch,
                                     const std::string& revision) override;

 private:
  undo::Settings checkpoints_;
  std::vector<std::string> unsaved_;
  Git git_;
  // By repository, and the part of it that was asked about.
  std::map<std::pair<std::string, std::string>, std::optional<std::vector<effects::Change>>>
      changes_;
};

}  // namespace hook
