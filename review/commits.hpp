#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "review/review.hpp"

namespace review {

// Follows a session's calls in order, to tell the agent's work in a commit from the user's.
class CommitReader {
 public:
  explicit CommitReader(undo::Store& store) : store_(store) {}

  std::vector<CommitMade> read(const undo::Record& call);  // Oldest first.

  // What a push took along, as words to follow it; empty if all of it was the agent's.
  std::string taken_along_by(const hook::Irreversible& push, const std::string& project);

 private:
  std::vector<std::string> users_files(const undo::RepositoryChange& change,
                                       const std::string& commit, bool is_only_one);

  undo::Store& store_;
  std::map<std::string, undo::State>
      first_;                        // By path, as it was before the agent first changed it.
  std::set<std::string> committed_;  // Paths that a commit has taken since.
  std::vector<std::pair<undo::Time, CommitMade>> made_;
  size_t pushed_ = 0;  // How many of them came before the last push.
};

}  // namespace review
