// What the hook calls. None of it throws, and each keeps to the settings' time budget.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "project/protection.hpp"
#include "project/services/service.hpp"
#include "undo/calls/surprise.hpp"
#include "undo/store/call.hpp"
#include "undo/store/settings.hpp"

namespace undo {

// Takes a checkpoint of the scope. The agent's earlier calls are taken to be over.
project::Protection before_call(const Settings& settings, const Call& call, const Scope& scope);
// The agent's newest call is being put to the user, who may refuse it.
void note_prompt(const Settings& settings, const Call& call);
// The call was denied or blocked after all, so nothing that happens next is its doing.
void withdraw(const Settings& settings, const Call& call);

struct News {
  std::vector<Surprise> surprises;
  std::vector<project::Gap> gaps;  // If what the call changed could not be stored.
  std::vector<std::string> remarks;
  std::vector<DatabaseState> changed;  // Servers whose new rows are not saved yet.
  std::vector<Record> records;         // Of the calls that have ended now, if only with no change.
};
// Works out what the call changed. For a call with no checkpoint it costs one look at a folder.
News after_call(const Settings& settings, const Call& call);
// A turn has ended or begun, so the agent's calls are over, bar those in the background.
News between_turns(const Settings& settings, const Call& call);

// A file's content, as the store or one of the repositories has it.
std::optional<std::string> saved_text(const Settings& settings, const Id& id,
                                      const std::vector<Repository>& lenders);

// Sentences about those gaps that the session has not been told of yet.
std::vector<std::string> untold(const Settings& settings, const std::string& session,
                                std::vector<project::Gap> gaps);

// What is left for a background process, so that later checkpoints have only changes to save.
struct Backlog {
  bool project = false;  // All its files. The store is then also checked, and held to its limits.
  std::vector<project::Service> databases;
  std::vector<DatabaseState> changed;

  bool empty() const { return !project && databases.empty() && changed.empty(); }
};

// It may take minutes.
void catch_up(const Settings& settings, const std::string& session, const Backlog& backlog);

}  // namespace undo
