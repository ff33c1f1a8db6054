#pragma once

#include <string>
#include <vector>

#include "jev/limits.hpp"
#include "policy/rules/rulebook.hpp"
#include "policy/settings/allowed_call.hpp"
#include "policy/settings/thresholds.hpp"

namespace policy {

// Who may approve. Ordered from the loosest.
enum class Approvals { local, jev, off };

// The part of the configuration that decisions depend on.
struct Settings {
  Approvals approvals = Approvals::jev;
  TrustSet trust;
  bool refuses_asks = false;  // Nobody is there, so what would wait for a person is denied.
  bool local_stops = false;   // Code may nudge alone.
  int max_nudges = 5;
  Thresholds thresholds;
  std::vector<Calibration> calibrations;
  jev::Limits limits;  // Of the model that is asked.
  Rulebook rules;
  std::vector<AllowedCall> calls;
  std::vector<std::string> browser_origins;
  std::vector<std::string> services;  // Hosts that the project's code may use unasked.
  bool fence = true;
  std::vector<std::string> writable;  // Places outside the project where fenced code may write.
  std::vector<std::string> secrets;   // Known keys, hidden wherever they turn up.
};

}  // namespace policy
