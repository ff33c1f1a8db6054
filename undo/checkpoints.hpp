#pragma once

#include <string>
#include <vector>

#include "undo/calls/surprise.hpp"
#include "undo/store/call.hpp"
#include "undo/store/settings.hpp"

// What the hook calls. None of it throws, and each keeps to the settings' time budget.
namespace undo {

struct News {
  std::vector<std::string> gaps;  // What is not covered. Each is given once to a session.
  std::vector<Surprise> surprises;
  std::vector<std::string> unsaved;  // The paths, among those that the call names, that it lacks.
  bool is_whole = false;             // A checkpoint was taken, and it has no gap.
  bool wants_catching_up = false;    // `catch_up` has something to do.
};

// Takes a checkpoint of the scope. The agent's earlier calls are taken to be over.
News before_call(const Settings& settings, const Call& call, const Scope& scope);

// Works out what the call changed. For a call with no checkpoint it costs one look at a folder.
News after_call(const Settings& settings, const Call& call);

// The agent's newest call is being put to the user, who may refuse it.
void note_prompt(const Settings& settings, const Call& call);

// A turn has ended or begun, so the agent's calls are over, bar those in the background.
News between_turns(const Settings& settings, const Call& call);

// For a background process: saves the whole project, so that later checkpoints have only changes to
// save, and holds the store to its limits. It may take minutes.
void catch_up(const Settings& settings);

}  // namespace undo
