#pragma once

#include <map>

#include "effects/facts.hpp"
#include "hook/git.hpp"

namespace hook {

// This machine's files and repositories, for one call: answers are cached and git has one deadline.
class LiveFacts : public effects::Facts {
 public:
  explicit LiveFacts(std::string project) : git_(std::move(project)) {}

  effects::Entry entry(const std::string& path) override;
  std::optional<std::vector<std::string>> children(const std::string& folder) override;
  std::optional<std::string> contents(const std::string& path) override;
  std::string variable(const std::string& name) override;
  std::optional<std::vector<effects::Change>> changes(const std::string& repository) override;
  std::optional<effects::Branches> branches(const std::string& repository) override;
  std::optional<size_t> stashes(const std::string& repository) override;
  std::optional<std::vector<std::string>> files_in(const std::string& repository,
                                                   const std::string& revision) override;
  std::optional<std::vector<std::string>> untracked_folders(const std::string& repository) override;
  std::optional<std::vector<std::string>> changed_since(const std::string& repository,
                                                        const std::string& revision) override;
  std::optional<size_t> commits_left(const std::string& repository, const std::string& branch,
                                     const std::string& revision) override;

 private:
  std::optional<std::vector<effects::Change>> read_changes(const std::string& repository);

  Git git_;
  std::map<std::string, std::optional<std::vector<effects::Change>>> changes_;
};

}  // namespace hook
