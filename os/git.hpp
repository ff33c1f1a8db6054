#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "os/process.hpp"

namespace os {

// The one way in which the guard runs git. A repository's configuration can name programs for git
// to start: hooks, a file monitor, filters, a fetch of missing objects. None of them runs here, and
// neither does a `git` that the project has put on PATH.
class Git {
 public:
  // `place` are the options that choose the repository, such as {"-C", folder}.
  Git(const std::string& project, const std::vector<std::string>& place, Deadline deadline);

  // What it printed. Nothing if it failed, ran out of time (ETIMEDOUT) or said too much (EFBIG).
  std::optional<std::string> run(std::vector<std::string> arguments, std::string input = "",
                                 size_t output_limit = size_t{1} << 30) const;
  // The same for a command that reads the work tree, which git would pass through filters.
  std::optional<std::string> run_unfiltered(std::vector<std::string> arguments,
                                            std::string input = "") const;
  // The same with the network, and with the user's own ways of signing in.
  std::optional<std::string> run_online(std::vector<std::string> arguments) const;

  bool is_late() const { return Clock::now() >= deadline_; }

 private:
  std::optional<std::string> output_of(Launch launch) const;

  std::vector<std::string> start_;
  Deadline deadline_;
};

// The pieces of output that git was asked to end with NUL.
std::vector<std::string_view> split_at_nul(std::string_view output);

}  // namespace os
