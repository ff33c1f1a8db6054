#pragma once

#include <map>
#include <optional>

#include "effects/facts.hpp"
#include "os/file.hpp"
#include "os/git.hpp"

namespace hook {

// This machine's files and repositories, for one call: answers are cached and git has one deadline.
class LiveFacts : public effects::Facts {
 public:
  explicit LiveFacts(std::string project) : project_(std::move(project)) {}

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
  std::string other_author(const std::string& repository, const std::string& remote,
                           const std::string& branch, bool with_bots) override;
  bool has_stash_from_elsewhere(const std::string& repository) override;
  std::optional<std::vector<effects::Addition>> additions(const std::string& repository,
                                                          const std::string& revision) override;
  std::string committed_text(const std::string& repository, const std::string& path) override;
  std::optional<size_t> commits_left(const std::string& repository, const std::string& branch,
                                     const std::string& revision) override;

 private:
  os::Git git(const std::string& repository);

  std::string project_;
  os::Deadline deadline_ = os::Deadline::max();  // For all runs of git. The first one sets it.
  // By repository, and the part of it that was asked about.
  std::map<std::pair<std::string, std::string>, std::optional<std::vector<effects::Change>>>
      changes_;
};

}  // namespace hook
