#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "effects/plan.hpp"
#include "effects/program.hpp"

// What prediction is given: a call in no agent's own terms, and what is known of the machine.
namespace effects {

// One thing that a tool's arguments name. A path may be relative, or start with ~.
struct Operand {
  enum class Use {
    list,
    read,
    search,  // Reads the files in a folder whose names match `pattern`.
    edit,    // Replaces text that the call itself holds.
    overwrite,
    remove,
    move,  // To the path in `pattern`.
    may_read,
    upload,  // Reads it, if the text is the absolute path of a file.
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
    search,          // Of the web.
    browser,         // A tool of our own browser server.
    leave_worktree,  // Removes the linked work tree that it is called in.
    schedule,        // Has a prompt of the agent's own come back later.
    internal,        // Only steers the conversation.
    other,
  };

  Kind kind = Kind::other;
  std::string tool;                      // The agent's name for it, which users' rules match.
  std::vector<std::string> other_names;  // What else that name may mean. Rules that stop match too.
  // Of a shell; the prompt of a schedule; the words of a search; else the arguments.
  std::string command;
  bool forced = false;              // A work tree is removed even if it has changes.
  bool takes_unseen_input = false;  // The agent can type into it later, and no hook fires.
  std::vector<Operand> operands;
  std::string sought;  // The pattern of a search that prints lines.
  bool guesses_paths =
      false;  // The agent mends a path that does not exist, after the hook has seen it.
  std::string unreadable;  // What is wrong with the arguments, if anything.
};

// A file that the agent made lately, as the agent left it. Sessions of release 0.1 have no stamp.
struct MadeFile {
  std::optional<uint64_t> stamp;
};

// The language of the shell that runs the agent's commands. With `either`, bash is followed, and
// what only zsh gives a meaning to cannot be read.
enum class Dialect { bash, zsh, either };

struct Knowledge {
  Facts& facts;
  const Places& places;
  std::span<const Program> programs;                                     // The user's own entries.
  std::function<std::optional<MadeFile>(const std::string& path)> made;  // If the agent made it.
  Dialect dialect = Dialect::bash;
  std::string_view session_mark;  // NAME=VALUE, which every process of this session inherits.
  bool surveys_scripts = false;   // It takes time, and only `trust: [code]` needs it.
  // Whether a file's text must stay out of the plan, even where the call would run it.
  std::function<bool(const Layout&, const Access&)> is_private;
  // The paths below a folder that a rule protects. The plan says which of them exist.
  std::function<std::vector<std::string>(const Layout&, Effect, const Access&)> protected_below;
  std::function<bool()> stashed_nothing = [] { return false; };  // In the agent's last `git stash`.
  // Whether a rule of the user's keeps this from being done to a path. Empty if there is no such
  // rule.
  std::function<bool(const Layout&, Effect, const std::string& path)> is_protected;
};

}  // namespace effects
