// The facts of how far the work has got: what has changed, and what the tests last said.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "policy/progress/intent.hpp"
#include "policy/progress/summary.hpp"
#include "policy/progress/weakening.hpp"

namespace policy {

// The files that differ from how they first were: one number for each, made of a hash of its path
// and a hash of that first version. They are sorted.
using Differing = std::vector<uint64_t>;

// What the agent has done for one prompt.
struct Turn {
  Differing files;
  std::map<std::string, TestChanges> tests;  // By path.
  std::string left_out;                      // Of the last test run.
  std::set<std::string> tables;
  int commits = 0;
  std::vector<std::string> deeds;  // Their kinds.
  int refusals = 0;
  bool bears_on_checks = false;  // It has run tests, or edited source.
  bool untold = false;           // Something has changed since the user was last given the line.
  bool disputed = false;         // The agent has been sent back for a claim.
};

struct Failure {
  TestRun run;
  bool edited_since = false;
};

// Running totals, so that a stop costs the same however long the session has been.
struct Progress {
  TestResult result = TestResult::not_run;  // Of the session's last test run.
  std::vector<Failure> failures;            // Of runs that no later pass has covered.
  int later_edits = 0;
  Differing edited;  // The source files among them.

  std::map<std::string, Intent> intents;  // By call.
  std::set<std::string> refused;          // Digests of calls that have not gone through since.
  Turn turn;
};

// What a call has really changed, as its checkpoint shows.
struct Changes {
  struct File {
    std::string path;    // Seen from the project.
    std::string before;  // Versions: equal if the file is the same, and empty where there is none.
    std::string after;
  };
  int64_t checkpoint = 0;
  std::vector<File> files;
  std::vector<std::string> tables;
  bool moved_head = false;
  bool by_others = false;  // The call only checked the files out.
  std::function<std::optional<std::string>(const std::string& version)> text_of;
};

// What one result has added to the session's story.
struct Advance {
  int64_t checkpoint = 0;
  std::vector<std::string> files;
  std::vector<Deed> deeds;
  std::vector<std::string> unpushed;
  bool bears_on_checks = false;
  bool bears_on_tests = false;
  bool lifts_refusal = false;
};

void expect(Progress& progress, const Call& call, Intent intent);
Intent take_intent(Progress& progress, const Call& call);
Advance advance(Progress& progress, const Result& result, Intent intent, const Changes& changes,
                Secrets secrets);
// For calls that were never seen to end, whose changes may have come at any time.
void note_late_changes(Progress& progress, const Changes& changes, Secrets secrets);
void note_undo(Progress& progress);
void note_refusal(Progress& progress, const Call& call);

std::string digest_of_subject(const Call& call);  // The same when the call is made again.

}  // namespace policy
