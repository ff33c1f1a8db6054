#pragma once

#include <map>
#include <optional>

#include "effects/facts.hpp"
#include "hook/pipeline.hpp"
#include "project/protection.hpp"
#include "text/json.hpp"

namespace replay {

// A made-up machine with one repository, for fixtures and the examples of rules; docs/replay.md
// gives the format. With no description of files, nothing is known: any path may exist, and git
// has no answers.
class DescribedFacts : public effects::Facts, public hook::Protector {
 public:
  // `cwd` stands in for the project, and suggests the home, where the description names neither.
  // Throws std::invalid_argument.
  DescribedFacts(Json description, const std::string& cwd);

  void set_checkpoints(bool on) { checkpoints_ = on; }
  const effects::Places& places() const { return places_; }

  effects::Entry entry(const std::string& path) override;
  std::optional<std::vector<std::string>> children(const std::string& folder) override;
  std::optional<std::string> contents(const std::string& path) override;
  std::string first_bytes(const std::string& path) override {
    return contents(path).value_or("").substr(0, 16);
  }
  std::string variable(const std::string& name) override;
  std::string forwarder_of(int) override { return ""; }
  project::Protection protect(const policy::Event& event, const effects::Plan& plan) override;
  std::string obstacle(const std::string&) override { return ""; }
  std::optional<std::vector<effects::Change>> changes(const std::string& repository,
                                                      const std::string&) override;
  std::optional<effects::Branches> branches(const std::string& repository) override;
  std::optional<effects::Remotes> remotes(const std::string&) override {
    return effects::Remotes{"origin"};
  }
  std::optional<size_t> stashes(const std::string& repository) override;
  std::optional<std::vector<std::string>> files_in(const std::string& repository,
                                                   const std::string& revision) override;
  std::optional<std::vector<std::string>> untracked_folders(const std::string&) override {
    return std::vector<std::string>();
  }
  std::optional<std::vector<std::string>> changed_since(const std::string&,
                                                        const std::string&) override {
    return std::nullopt;
  }
  std::optional<size_t> commits_left(const std::string& repository, const std::string& branch,
                                     const std::string& revision) override;

 private:
  struct File {
    effects::Entry entry;
    std::string contents;
  };

  std::string add(const std::string& name, const Json& content);
  bool knows(const std::string& repository) const {
    return !files_.empty() && repository == places_.project;
  }
  bool has_revision(const std::string& revision) const;

  Json description_;
  bool checkpoints_ = true;
  effects::Places places_;
  std::map<std::string, File> files_;
  std::vector<effects::Change> changes_;
};

}  // namespace replay
