#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "effects/plan.hpp"
#include "policy/event/event.hpp"
#include "policy/event/privacy.hpp"
#include "policy/progress/progress.hpp"
#include "policy/wishes/prohibitions.hpp"

namespace policy {

// What is kept from one event of a session to the next. All of it is redacted and bounded.
struct Session {
  std::string began_in;              // Only of an agent whose events do not name the project.
  std::vector<std::string> prompts;  // The last few that a person typed, oldest first.

  int nudges = 0;                   // Since the last of them.
  std::vector<std::string> nudged;  // The closing messages that were nudged.
  std::vector<std::string> work;    // The last calls completed since the prompt or the nudge.

  // Items of the agent's task list that it has opened since that prompt, and not closed.
  std::vector<std::string> open_tasks;
  Progress progress;

  // Files the agent created for this prompt and the one before. Older ones may have become the
  // user's work.
  std::vector<std::string> made;
  std::vector<std::string> made_before;
  std::map<std::string, std::vector<std::string>> about_to_make;  // By the call's id.

  // Each of those files as the agent's last write left it. If that has changed, someone else has
  // written to it.
  std::map<std::string, uint64_t> stamps;

  std::vector<std::string>
      scheduled;  // Digests of prompts that the agent has scheduled for itself.

  // By settings file, a digest of our hooks in it when the session began.
  std::optional<std::map<std::string, std::string>> registrations;
  std::vector<std::string> told;  // Digests of notices already given.

  std::vector<Prohibition> prohibitions;  // From the prompts, until they are lifted.
  // What the user has said yes to, and by call what they are being asked. A call that runs got a
  // yes.
  std::vector<std::string> consents;
  std::map<std::string, std::vector<std::string>> consents_asked;
  // By a digest of each command that the fence has stopped since the last edit, the path if it is
  // known.
  std::map<std::string, std::string> refusals;
  // By each call that the agent's classifier has blocked since the prompt, its reason. That is
  // emptied once the user has been asked.
  std::map<std::string, std::string> blocks;
  bool stashed_nothing = false;  // In the agent's last `git stash`.
  bool shell_prepared = false;   // The agent's shell runs the fence's script before each command.
  std::optional<std::string> fence_obstacle;  // Empty once a trial has passed.
};

// Whether a call makes or moves files, or writes to one of the agent's own, so that there is
// something to remember.
bool is_memorable(const effects::Plan& plan);

void remember_prompt(Session& session, const Prompt& prompt, Secrets secrets);
void remember_call(Session& session, const Call& call, const effects::Plan& plan, Secrets secrets);
void await_consent(Session& session, const Call& call, std::vector<std::string> consents);
// Returns the files that the call made, whose stamps the caller then notes.
std::vector<std::string> remember_result(Session& session, const Result& result, Secrets secrets);

// False if it was blocked before, so that it has had its second try.
bool remember_block(Session& session, const Blocked& blocked, Secrets secrets);
void remember_refusal(Session& session, const Call& call, const std::string& path);
const std::string* refusal_of(const Session& session, const Call& call);  // Null if there was none.

std::optional<effects::MadeFile> made_in(const Session& session, const std::string& path);

// A scheduled prompt comes back with nothing to mark it, so it is known by its start.
void remember_schedules(Session& session, const std::vector<std::string>& prompts);
bool was_scheduled(const Session& session, const Prompt& prompt);

}  // namespace policy
