#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "os/file.hpp"

namespace os {

struct Launch {
  std::vector<std::string> arguments;  // The first is the program's path; PATH is not searched.
  std::optional<std::vector<std::string>> environment;  // NAME=value; ours when absent.
  std::string input;
  size_t output_limit = size_t{64} << 20;
  bool with_errors = false;  // Standard error joins the output, instead of being dropped.
};

struct Exit {
  int status = 0;  // 128 plus the signal for a killed program.
  std::string output;
};

// Runs a program to its end in its own process group, with none of our standard descriptors.
// Nothing if it cannot start, or is past the deadline or the output limit; the group is then
// killed.
std::optional<Exit> run(const Launch& launch, Deadline deadline);

// Starts a program in its own process group. Its descriptor n is `descriptors[n]`, or the null
// device where that is negative. Only the arguments and the environment of `launch` apply.
std::optional<pid_t> start(const Launch& launch, const std::vector<int>& descriptors);

// Does `job` in a copy of this process, which has a session of its own and none of our standard
// descriptors, so that nobody waits for it. For a program with one thread that is about to exit.
void in_background(const std::function<void()>& job);

// Becomes the program at `path`. Returns only if that fails.
void become(const std::string& path, const std::vector<std::string>& arguments);

// The status of a started program; nothing if it still runs at the deadline.
std::optional<int> await_exit(pid_t child, Deadline deadline);

}  // namespace os
