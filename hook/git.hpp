#pragma once

#include <future>
#include <optional>
#include <string>
#include <vector>

#include "os/process.hpp"

namespace hook {

// Runs git to ask, never to act. A repository's configuration can name programs for git to start
// (hooks, a file monitor, filters, a fetch of missing objects); none of them runs here.
class Git {
 public:
  explicit Git(std::string project) : project_(std::move(project)) {}

  // Its output; nothing if it fails. All calls together get one deadline.
  std::optional<std::string> ask(const std::string& repository, std::vector<std::string> arguments);

  // The same, but it runs while the caller asks something else.
  using Running = std::future<std::optional<std::string>>;
  Running start(const std::string& repository, std::vector<std::string> arguments);

  // The same for a command that reads the work tree, and would pass it through filters.
  std::optional<std::string> ask_unfiltered(const std::string& repository,
                                            std::vector<std::string> arguments);

  bool out_of_time() const { return os::Clock::now() >= deadline_; }

 private:
  os::Launch launch_of(const std::string& repository, std::vector<std::string> arguments,
                       const std::vector<std::string>& blanked);

  std::string project_;
  os::Deadline deadline_ = os::Deadline::max();  // Set by the first question.
};

}  // namespace hook
