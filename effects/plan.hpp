#pragma once

#include <deque>
#include <map>
#include <set>
#include <string>
#include <variant>
#include <vector>

#include "effects/access.hpp"
#include "effects/cause.hpp"
#include "effects/invocation.hpp"
#include "effects/layout.hpp"
#include "project/services/service.hpp"

// What a call will do, as plain data. Judging, checkpoints, `explain` and the test against real
// runs all read it. A plan is never cut short: what cannot be followed is an opaque step.
namespace effects {

enum class Effect { run, list, read, write, remove, move, chmod, connect, send, opaque };

std::string_view name_of(Effect effect);

// A connection, and where the data that it carries came from.
struct Transfer {
  std::string host;
  bool local = false;
  bool sends = false;
  bool by_client =
      false;  // One such as gh makes it, to the service it is set up for. No host is known.
  bool by_tool = false;  // The agent's own tool makes it, so only the address is known.
  Taint body;
  Taint headers;
  Taint at_hand;  // Everything that the program is given and reads.
};

struct Opaque {
  Cause cause;
  std::string detail;
};

// What the facts said of one run of a program.
enum class Mark {
  in_project,  // It runs in the project's own folder, or below it.
  in_temporary,
  installed,        // It is what its name says: found on PATH, or among the project's tools.
  project_program,  // It, or the script that it is given, is the project's or was made by the
                    // agent.
  own_environment,  // A Python environment inside the project is in force.
  shows_tracked,    // It may print or pack any file that git tracks.
  own_remote,       // A git command that talks only to the project's remote.
  side_branch,      // A push that only updates branches other than the default, as they are named.
  own_processes,    // Every process that it signals was started by this session.
  own_repository,   // Each repository that it names with --repo is the project's.
  plain_requirements,  // The lists of requirements that it is given name only packages.
  contained,  // Its container daemon is on this machine, and its compose files mount nothing wide.
  local_database,  // The project's settings put its database on this machine.
  reads_database,  // It is a client that only reads a database on this machine.
  runs_code,       // It runs code of the project's, or code that was written on the spot.
  runs_tests,
  installs,         // It installs packages.
  unknown_package,  // It adds one that is neither widely used nor the project's already.
  instructs_bot,    // Its comment or label may be one that a bot obeys, such as /deploy.
  stashes,
  stashes_nothing,
};

// Something that steps happen inside: a program, a task, or another machine. Frames nest, as in
// `npm test`, its script `test`, and the `jest` in that script.
struct Frame {
  enum class Kind {
    call,
    builtin,
    program,
    task,
    guess,   // Text that may be no command at all, such as a string in inline code.
    survey,  // A guess at what a script of the project's, in another language, plainly does.
    remote,  // Another machine or a container, whose files are not the ones that the facts know.
  };
  // Whether a program is only asked to print its help.
  enum class Help { no, perhaps, surely };

  Kind kind = Kind::call;
  std::string name;
  size_t parent = 0;
  bool guessed = false;   // This frame is a guess, or lies inside one.
  bool surveyed = false;  // The same for a survey.
  bool remote = false;    // The same for another machine.

  // Of a program. A builtin, and a program whose name is not known, have only words.
  Values words;
  Invocation invocation;
  Help help = Help::no;
  EnumSet<Mark> marks;
  std::string cwd;                              // Empty if it is not known.
  std::map<std::string, std::string> exported;  // Variables that the line gives it, where known.
  std::vector<std::string>
      statements;                     // Of a database client; with holes where they are not known.
  std::vector<std::string> branches;  // Those that a push or a commit updates, if they are known.
  std::string leak;                   // A secret in the text that it posts.
  std::vector<std::string> packages;  // Those that it would add to the project.
  std::string misspelt;               // As in "expresss, perhaps for express".
  std::string secret_variable;        // One that is among the words.

  // Of a task.
  bool rewritten = false;   // The same line changes its definition.
  bool of_project = false;  // Its definition is in the project.
  bool as_defined = false;  // It is the project's, and no argument could turn it to other work.
};

struct Step {
  Effect effect = Effect::run;
  bool sure = true;  // False if it only perhaps happens.
  size_t frame = 0;  // For a run, the frame of the program that starts.
  std::variant<std::monostate, Access, Transfer, Opaque> detail;

  const Access* access() const { return std::get_if<Access>(&detail); }
  const Transfer* transfer() const { return std::get_if<Transfer>(&detail); }
  const Opaque* opaque() const { return std::get_if<Opaque>(&detail); }
};

// Something seen on the way that is no effect on a file or a host, and hides none.
struct Remark {
  Sign sign;
  std::string detail;
  Taint taint;
  size_t frame = 0;
  size_t before = 0;  // The step that follows it.
};

// A database or a live service that some program in the call may connect to.
struct Connection {
  project::Service service;
  size_t frame = 0;
  bool by_code =
      false;  // Tests, a script or a migration would use it, and no word of the call says so.
};

struct Plan {
  Layout layout;
  std::vector<Step> steps;
  std::deque<Frame> frames{1};
  std::vector<Remark> remarks;
  std::vector<Connection> connections;
  std::vector<std::string> settings_loaded;  // Files of variables that the line sources.
  std::string command;                       // Of a shell call, without its comments.
  std::vector<std::pair<std::string, std::string>> definitions;  // Tasks and scripts: name, text.

  std::set<std::string> protected_present;  // See Knowledge::protected_below.
  std::string
      threat_to_guard;  // What it would do to the guard, if it changes the agent's settings.
  std::string
      users_own_rule;  // A deny or ask rule in the agent's settings that covers it, in words.

  bool is_opaque() const;
  bool only_reads() const;
  bool has(Mark mark) const;  // On any frame.

  // The command, path, host or cause that a step is about. Not redacted.
  std::string subject_of(const Step& step) const;

  // The names of the programs and tasks that a step came through, outermost first.
  std::vector<std::string> through(const Step& step) const;
};

// Whether the call's own words lead to the step. Those that git works out for itself do not count,
// nor does a word that only looks like a path.
bool is_stated(const Step& step);

// Whether it reaches beyond the project and the temporary folders.
bool is_outside(const Step& step);

// A command's words on one line, cut to about 1 KiB.
std::string command_text(const Values& words);

}  // namespace effects
