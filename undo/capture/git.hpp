#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "undo/store/snapshot.hpp"
#include "undo/store/store.hpp"

namespace undo {

// Runs git on one repository. Callers use only commands that read no file of the work tree, so no
// filter runs; hooks, the file monitor and the network are turned off here.
class Git {
 public:
  Git(const Store& store, const Repository& repository, os::Deadline deadline);

  // What it printed. Nothing if it failed, ran out of time (ETIMEDOUT) or said too much (EFBIG).
  std::optional<std::string> run(std::vector<std::string> arguments, std::string input = "",
                                 size_t output_limit = size_t{1} << 30) const;

  // With the network, and the user's own ways of signing in.
  bool fetch(const std::string& address) const;

  bool is_late() const { return os::Clock::now() >= deadline_; }

 private:
  std::vector<std::string> start_;
  os::Deadline deadline_;
};

// The pieces of output that git was asked to end with NUL.
std::vector<std::string_view> split_at_nul(std::string_view output);

}  // namespace undo
