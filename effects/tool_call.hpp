#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "effects/access.hpp"
#include "effects/program.hpp"

// What prediction is given: a call in no agent's own terms, and what is known of the machine.
namespace effects {

// One thing that a tool's arguments name. A path may be relative, or start with ~.
struct Operand {
  enum class Use {
    list,
    read,
    search,  // Reads the files in a folder whose names match `pattern`.
    edit,
    overwrite,
    remove,
    may_read,
    may_change,
    fetch,  // An address.
    send,   // An address whose query may carry data.
    query,  // SQL.
  };

  Use use;
  std::string text;
  std::string pattern;
};

struct ToolCall {
  enum class Kind {
    shell,
    foreign_shell,  // PowerShell and the like.
    read,
    edit,
    fetch,
    browser,   // A tool of our own browser server.
    discard,   // Throws away the changes in a work tree that it does not name.
    internal,  // Only steers the conversation.
    other,
  };

  Kind kind = Kind::other;
  std::string tool;  // The agent's name for it, which users' rules match.
  std::string command;
  std::vector<Operand> operands;
  std::string unreadable;  // What is wrong with the arguments, if anything.
};

struct Knowledge {
  Facts& facts;
  const Places& places;
  std::span<const Program> programs;  // The user's own entries.
  std::span<const std::string> made;  // Files that the agent made lately.
  // Whether a file's text must stay out of the plan, even where the call would run it.
  std::function<bool(const Layout&, const Access&)> is_private;
};

}  // namespace effects
