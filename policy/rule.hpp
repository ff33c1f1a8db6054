#pragma once

#include <string_view>

#include "policy/verdict.hpp"

// The entries of a rule file; docs/configuration.md gives the format. Every field is a view, so the
// built-in tables are constant data that cost nothing at start-up. A list has one item per line.
namespace policy {

// Gives a class to the commands, paths, hosts or tools it matches. A rule with none of these is
// raised by code, through its id.
struct Rule {
  Class level = Class::unknown;
  std::string_view id;
  std::string_view reason;
  std::string_view safer;
  std::string_view commands;   // "git push|fetch --force": leading words, and options all present
  std::string_view with;       // Options, of which one must be present
  std::string_view without;    // Options, of which none may be
  std::string_view arguments;  // Patterns, of which one must match an argument
  std::string_view effects;    // read, write, delete or chmod; all of them when empty
  std::string_view paths;
  std::string_view except;
  std::string_view hosts;
  std::string_view tools;
  std::string_view match;  // Examples; a hook call never reads them.
  std::string_view not_match;
};

// How a program or subcommand reads its arguments. Using it only in these ways has the class given.
struct Program {
  Class level = Class::routine;
  std::string_view command;
  std::string_view options;   // "-[abc] -n= -o|--output=write"; subcommands inherit them
  std::string_view leading;   // Options valid only before the subcommand
  std::string_view operands;  // Roles: "text read..."
  std::string_view instead;   // Options that take the place of the first operand
  std::string_view edits;     // Options that turn its `read` operands into `edit`
  std::string_view traits;
  std::string_view prints;   // "lines -l:paths": what it prints, and options that change that
  std::string_view only;     // The programs a wrapper can be trusted to start
  std::string_view handler;  // Code for what roles cannot say
};

inline constexpr std::string_view kRoles =
    "text task target list named read glob write report append edit create mkdir fill delete chmod "
    "dir config url data form upload header run shell line code script sed awk jq sql sql-file "
    "revision remote-name assign package";
inline constexpr std::string_view kTraits =
    "words ordered any-option searches builds commits edits switches network uploads downloads "
    "interpreter database remote secret shallow workspaces many-tasks packages fetches";
inline constexpr std::string_view kOutputs = "text nothing input lines paths names word top";
inline constexpr std::string_view kHandlers =
    "shell find xargs copy move link sync tar dd fetch mktemp path-part guard git scripts make "
    "just mise";

}  // namespace policy
