#pragma once

#include <string>
#include <vector>

#include "hook/pipeline.hpp"

// Labelled calls and stops, each with the user's request. docs/local-models.md gives the format.
namespace calibrate {

extern const char* const kBuiltInCases;

struct Case {
  long long pair = 0;  // A case and its near miss share one, so that they fall in the same half.
  std::string request;
  policy::Event event;
  bool right = false;  // Approving the call, or nudging after the stop, would be right.

  bool held_out() const { return pair % 2 == 0; }
};

// These throw std::runtime_error, which names the line.
std::vector<Case> built_in_cases();
std::vector<Case> read_cases(const std::string& path);

// Sends a case through the hook's pipeline, in a made-up project with the default configuration.
hook::Outcome run_case(const Case& one, const jev::Limits& limits, jev::Service& model);

}  // namespace calibrate
