#pragma once

#include <optional>
#include <string>
#include <vector>

#include "os/file.hpp"

namespace hook {

// Runs git to ask, never to act. A repository's configuration can name programs for git to start
// (hooks, a file monitor, filters, a fetch of missing objects); none of them runs here.
class Git {
 public:
  explicit Git(std::string project) : project_(std::move(project)) {}

  // Its output; nothing if it fails. All calls together get one deadline.
  std::optional<std::string> ask(const std::string& repository, std::vector<std::string> arguments);

  // The same for a command that reads the work tree, and would pass it through filters.
  std::optional<std::string> ask_unfiltered(const std::string& repository,
                                            std::vector<std::string> arguments);

 private:
  std::optional<std::string> run(const std::string& repository, std::vector<std::string> arguments,
                                 const std::vector<std::string>& blanked);

  std::string project_;
  std::optional<os::Deadline> deadline_;
};

}  // namespace hook
