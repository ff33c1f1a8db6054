#pragma once

#include <optional>
#include <string>
#include <vector>

#include "effects/facts.hpp"
#include "effects/layout.hpp"

// The part of a step that is about a file: where it is, and what the facts said of it at that point
// in the line.
namespace effects {

// A file or a set of files.
struct Location {
  std::string path;   // With links followed.
  std::string named;  // Before links were followed.
  // Set when it is whatever lies below `path` with a name that matches this pattern.
  std::optional<std::string> below;

  std::string pattern() const;  // `path`, or path/**/below.
};

enum class Writing {
  create,   // touch: changes nothing that exists
  folder,   // mkdir: the same
  append,   // keeps the old content, and adds to it
  edit,     // rewrites in place
  replace,  // the old content is gone
  output,   // replaces, with something that can be built again
  tree,     // replaces a folder and anything in it
  records,  // git changes its own files
  restore,  // git puts a committed or staged version in place
};

std::string_view name_of(Writing how);

// What a step would take that cannot be had again.
struct Stake {
  enum class Kind {
    nothing,
    files,                   // Work that no commit holds.
    commits,                 // Commits that nothing else holds.
    default_branch_commits,  // The same, on the branch that everything else builds on.
    stashes,
    git_files,   // A repository's own files.
    elsewhere,   // The repository is outside the project.
    outdated,    // An earlier command in the line changes the answer.
    unanswered,  // Git did not say, or something was not found.
    unresolved,  // The arguments do not say what is taken.
  };

  Kind kind = Kind::nothing;
  std::string words;  // The finding in a phrase. For `files` it is only the verb, such as "delete".
  std::vector<Change> files;
};

// What a program that cannot be followed may do with a path among its words.
enum class Mention { listed, read, changed };

// Where a file's content goes, when a command takes it along with many others.
enum class Passing { staged, packed, shown };

struct Access {
  Location target;
  Zone zone = Zone::outside;
  bool resolved = true;  // If not, `target` holds only what is known of the path's end.
  bool tree = false;     // The step reaches everything below the path too.
  Entry::Kind before = Entry::Kind::missing;
  std::vector<std::string> aliases;  // Settings that are links to the target, by their own names.
  std::optional<Mention> mentioned;

  // Of a read.
  uint64_t source = 0;        // Its bit in Taint::sources.
  bool holds_secret = false;  // It is a settings file, and a token stands in it.
  bool names_only = false;    // The names of its variables are shown, but not their values.

  bool plain_settings = false;     // Such a file often holds a secret, but this one does not.
  std::optional<Passing> passing;  // With `tree`, `matching` lists the files.
  std::vector<std::string> secrets_passed;  // Those among them that hold secrets.

  // Of a change.
  Writing how = Writing::edit;
  bool replaces = false;  // Old content is lost.
  bool rewrites = false;  // It is edited in place, and may hold work. Only a checkpoint keeps that.
  bool agent_made = false;  // The agent made the file, in this line or lately.
  bool by_git = false;      // Git chooses the file, and no word of the call names it.
  bool assumed = false;   // It follows -o of an unlisted program, or is a database made on opening.
  bool invented = false;  // The name stands for one that the program will make up.
  std::optional<Stake> stake;
  // The files that `target.below` matches now; nothing if there are too many to look through.
  std::optional<std::vector<std::string>> matching{std::in_place};
  std::string
      holds_protected;  // In a folder, at any depth: a path that a rule of the user's names.
  std::vector<Location> empties;  // Folders of which the line deletes every entry, as `dir/*` does.

  // Of a move.
  std::string to;
  std::vector<std::string> work_lands_in;  // Where the user's work, if it is that, will then be.

  // It only says where new files may appear. Another step stands for them, and is judged.
  bool is_unnamed() const { return invented && target.below; }
};

}  // namespace effects
