#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "policy/rule.hpp"

namespace policy {

struct Effect {
  enum class Kind { run, list, read, write, remove, chmod, connect, send };

  Kind kind;
  std::string subject;   // A command, a real path or a host.
  bool outside = false;  // It reaches beyond the project and the temporary folders.
};

std::string_view name_of(Effect::Kind kind);

// Why a call is more than routine.
struct Finding {
  Class level;
  const Rule* rule;
  std::string detail;
};

// What code makes of one tool call.
struct Assessment {
  std::vector<Effect> effects;
  std::vector<Finding> findings;
  std::vector<const Rule*> loosened_by;  // The user's routine rules that matched.
  std::vector<std::string> facts;        // What git and the file system said, in words.
  std::vector<std::string> creates;      // Files that do not exist yet.
  std::vector<std::string> moved_to;
  std::vector<std::pair<std::string, std::string>> definitions;  // Tasks and scripts it would run.
  std::string command;                                           // Without comments.
  std::vector<std::string> unknown_programs;  // With the subcommand, if it seems to have one.
  bool internal = false;                      // A tool that only steers the conversation.
  bool runs_unprompted = false;               // Claude Code would not prompt for it anyway.
  bool unapprovable = false;  // It asks to leave the sandbox, or does not say where it runs.

  // The first of the strictest findings; null for a routine call.
  const Finding* strictest() const;
  Class level() const;
};

}  // namespace policy
