#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "os/file.hpp"
#include "undo/calls/surprise.hpp"
#include "undo/capture/capture.hpp"
#include "undo/store/format.hpp"

// A call's after-hook may never come: the user refuses the prompt, or the agent is killed. And it
// may come while the command runs on in the background. So what an open call has changed can be
// worked out at any time, and again later.
namespace undo {

// An open call's file. All that a hook needs to find one is in its name.
struct Ticket {
  enum class Stage : char {
    running = 'r',
    asked = 'a',
    background = 'b',
    lingering = 'l',  // In the background past the end of a turn, when the user edits too.
    settled = 's'     // Taken to be over. Its after-hook may yet come, and then has the last word.
  };

  int64_t number = 0;
  std::string owner;  // Digests: of the session and the subagent, and of the session and the id.
  std::string call;
  Stage stage = Stage::running;

  static Ticket of(const Call& call);
  std::string name() const;
  bool goes_on() const { return stage == Stage::background || stage == Stage::lingering; }
};

std::vector<Ticket> tickets_in(const std::string& state_directory);  // Oldest first.

class OpenCalls {
 public:
  OpenCalls(Store& store, os::Deadline deadline) : store_(store), deadline_(deadline) {}

  Files& files() { return files_; }

  // The project as it is now. It is captured once, and becomes the project's newest snapshot.
  const Snapshot& project_now(const std::string& project, Time sound_before = kNoDoubt,
                              bool afresh = false);

  // What the call has changed so far. `finished` if its after-hook has come.
  Record changes_of(const OpenCall& call, Ticket::Stage stage, bool finished);

  // Stores the record, and then moves the call to `next`, or closes it. False, with errno set, if
  // the record could not be stored; the call then stays as it was.
  bool advance(const Ticket& ticket, const Record& record, std::optional<Ticket::Stage> next);

 private:
  void mark_damage(const Snapshot& before, Snapshot& after, Time since);
  void doubt_new_edits(Record& record);

  Store& store_;
  Files files_{store_};
  os::Deadline deadline_;
  std::map<std::string, Snapshot> projects_;
  std::vector<Repository> earlier_;
};

}  // namespace undo
