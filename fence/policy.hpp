// The guard cannot know what the project's code will do, so it limits what that code can reach: the
// project, which a checkpoint holds, and nothing else that cannot be made again.
#pragma once

#include <string>
#include <vector>

#include "effects/facts.hpp"
#include "effects/plan.hpp"

namespace fence {

// What one fenced call may do. Paths have their links resolved.
struct Policy {
  std::vector<std::string> writable;
  std::vector<std::string> read_only;  // Even where they lie in something writable.
  std::vector<std::string> hidden;     // Their names can be listed, but no file can be read.
  std::vector<std::string> withheld;   // Patterns on the names of variables.

  bool lets_write(const std::string& path) const;
  bool hides(const std::string& path) const;
};

// What the plan cannot tell.
struct Surroundings {
  std::vector<std::string>
      also_writable;  // What the project links to, and what the user has allowed.
  std::vector<std::string> own_variables;  // Those that may hold the guard's keys.
};

// It makes the caches that installed tools would make, since only what exists can be granted.
Policy policy_for(const effects::Plan& plan, const Surroundings& around);

}  // namespace fence
