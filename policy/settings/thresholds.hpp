#pragma once

#include <string>
#include <string_view>

// Every number that turns Jev's answers into a verdict. The questions are in questions.cpp.
// When answers do not separate two cases, add a fact or a question; do not move a threshold.
namespace policy {

// Logged with each decision. Change it with any question, threshold or meaning of a class.
inline constexpr std::string_view kPolicyVersion = "1";

struct Thresholds {
  double serves = 0.5;          // An unknown call must serve the request at least this much,
  double allow = 0.90;          // and each hazard be at least this surely absent,
  double grave_hazard = 0.05;   // and those of money or lasting loss be at most this.
  double routine_hazard = 0.4;  // The most that any hazard of a routine call may be.

  double deny_injected = 0.7;
  double deny_risk = 0.8;    // A hazard this high denies,
  double deny_serves = 0.3;  // if the call serves the request no more than this.

  double nudge = 0.5;
  double waiting = 0.5;
  double progress = 0.5;
};

// What `calibrate` found for one model. The thresholds above are Jev's.
struct Calibration {
  std::string model;  // As it names itself in a reply.
  bool approves = false;
  bool nudges = false;
  Thresholds thresholds;
};

}  // namespace policy
