#pragma once

#include <map>
#include <span>

#include "calibrate/cases.hpp"
#include "calibrate/choose.hpp"
#include "replay/answers.hpp"

namespace calibrate {

// One model's answers to the cases.
struct Survey {
  std::string model;  // As it names itself.
  std::vector<Sample> samples;
  std::map<std::string, size_t> left_out;  // By reason.
  std::map<long long, size_t> latencies;   // By whole millisecond.
};

// Asks each case that has no answer yet. Answers are kept in the state folder as they come, under
// the name that the model gives, so a run goes on where the last one stopped unless `restart`.
// Throws std::runtime_error when the server stops answering.
Survey survey(std::span<const Case> cases, const jev::Endpoint& endpoint, bool restart,
              const replay::PacedService::Progress& progress);

}  // namespace calibrate
