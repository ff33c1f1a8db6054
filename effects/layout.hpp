#pragma once

#include <string>

#include "effects/facts.hpp"
#include "effects/vocabulary.hpp"

namespace effects {

enum class Zone { project, temporary, outside };

// Where the project, the home and the temporary folders are. It needs no file system, so whoever
// reads a plan can place and show a path as prediction did.
struct Layout {
  Places real;           // With links followed.
  Places named;          // As the environment gave them.
  std::string worktree;  // A linked work tree of the project that the session is in.

  Zone zone_of(const std::string& path) const;

  // The added folder or the work tree that makes `path` the project's, though it lies outside the
  // project's own folder. Empty for any other path.
  std::string annex_of(const std::string& path) const;

  std::string display(const std::string& path) const;  // Relative to the project or the home.

  // In a temporary folder, or under a name that builds use for their output.
  bool is_disposable(const std::string& path) const;

  // Whether a name on the way from the project to `path` passes the test.
  bool passes_through(const std::string& path, bool (*test)(std::string_view)) const;
};

}  // namespace effects
