#pragma once

#include <string>
#include <vector>

#include "project/services/service.hpp"

namespace undo {

struct Target {
  std::string path;      // Absolute.
  bool tree = false;     // Everything below it may change too.
  bool foreseen = true;  // Losing what it holds would be no surprise.
};

// Files directly in a folder, whose names are only known in part.
struct Pattern {
  std::string folder;
  std::string names;  // For fnmatch(3).
};

// What a call may change.
struct Scope {
  std::vector<Target> targets;
  std::vector<Pattern> patterns;
  std::vector<std::string> repositories;  // Folders where git's refs, index or stashes may change.
  bool opaque = false;                    // Anything in the project.
  // These two matter only before the call, and are not stored.
  std::vector<project::Service> databases;
  std::vector<std::string> doomed;  // What it deletes outright.

  bool empty() const {
    return targets.empty() && patterns.empty() && repositories.empty() && !opaque &&
           databases.empty();
  }
};

// A call is found again by its session and its id.
struct Call {
  std::string session;
  std::string agent;  // Tells subagents of one session apart; they run at the same time.
  std::string id;     // Where the agent sends none, anything that both of its hooks agree on.
  std::string tool;
  std::string text;  // Already redacted.

  bool background = false;  // It goes on after its after-hook.
};

}  // namespace undo
