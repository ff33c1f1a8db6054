#pragma once

#include <string>
#include <vector>

#include "policy/event.hpp"
#include "policy/settings.hpp"

namespace policy {

struct ExampleResults {
  size_t examples = 0;
  std::vector<std::string> failures;
};

// Runs every rule's `match` and `not_match` through the real reader, in a sample project.
ExampleResults run_examples(const Settings& settings);

// A PreToolUse event. `subject` is the command, path or address, whichever `tool` takes.
Event call_event(const std::string& tool, const std::string& subject, const std::string& cwd);

}  // namespace policy
