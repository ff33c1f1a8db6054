#pragma once

#include <span>

#include "policy/questions/weigh.hpp"

// Thresholds are picked on one half of the answers and judged on the other, since on their own half
// they are right by construction.
namespace calibrate {

// What a model must show on the held-out half. The bounds are at 95% confidence.
inline constexpr double kMostFalseApprovals = 0.05;
inline constexpr double kMostFalseNudges = 0.25;
inline constexpr double kLeastUseful = 0.2;  // The share of the right cases that it must pass.

struct Sample {
  policy::CodeDecision code;
  policy::Scores scores;
  bool right = false;
  bool held_out = false;
};

// How often a verdict was given, where it is right and where it is wrong.
struct Tally {
  size_t right = 0;
  size_t right_given = 0;
  size_t wrong = 0;
  size_t wrong_given = 0;
};

struct Choice {
  policy::Calibration calibration;  // Without the model's name.
  Tally approvals;                  // All three are of the held-out half.
  Tally nudges;
  Tally denials;
};

// The Clopper-Pearson bound: a true rate above it would give so few events one time in twenty.
double upper_bound(size_t events, size_t trials);

Choice choose(std::span<const Sample> samples);

}  // namespace calibrate
