#pragma once

#include <string>
#include <vector>

#include "effects/plan.hpp"
#include "policy/event/event.hpp"
#include "policy/event/privacy.hpp"
#include "policy/judge/judgement.hpp"

namespace policy {

// What the exit status and the output of a whole line say about one command in it.
struct Standing {
  bool proves = false;    // If the line succeeded, so did the command.
  bool last = false;      // Nothing runs after it, so if the line failed, it did not succeed.
  bool filtered = false;  // Its failures may not be in the output, as after `| head`.
  bool garbled = false;   // Even a line that is there may have lost words, as after `| grep -o`.
};

struct TestRun {
  std::string runner;               // Empty if the call runs no tests.
  std::string folder;               // Seen from the project.
  std::vector<std::string> chosen;  // The files or names of the tests to run; empty for all.
  std::string left_out;             // An option that excludes some, with its value.
  Standing standing;
  bool edits_follow = false;  // The line goes on to change files.

  bool covers(const TestRun& other) const;  // Whether it runs all the tests that the other ran.
};

// Something done elsewhere, which no checkpoint can take back.
struct Deed {
  std::string kind;  // "push", "pull request" or "request".
  std::string what;
  Standing standing;
};

// What a call's plan says about progress. It is kept until the call's result comes.
struct Intent {
  TestRun tests;
  std::vector<Deed> deeds;
  std::vector<std::string> files;     // Those that it names, if no checkpoint will tell.
  std::vector<std::string> unpushed;  // The commits that no remote had before a push.

  bool empty() const { return tests.runner.empty() && deeds.empty() && files.empty(); }
};

Intent intent_of(const Call& call, const effects::Plan& plan, const Judgement& judgement,
                 bool checkpointed, Secrets secrets);

// For a script that turns out to print a test runner's summary.
TestRun run_of_code(const Call& call, const effects::Plan& plan);

}  // namespace policy
