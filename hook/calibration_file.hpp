#pragma once

#include <string>
#include <vector>

#include "policy/settings/thresholds.hpp"
#include "text/json.hpp"

// What `calibrate` saved, by model. It lies beside config.yaml, where the agent cannot change it.
namespace hook {

std::string calibration_path();

// A file or entry that cannot be used adds to `warnings`, and its models count as not calibrated.
std::vector<policy::Calibration> read_calibrations(std::vector<std::string>& warnings);

// Keeps the other models' entries. Throws std::runtime_error.
void save_calibration(const policy::Calibration& calibration);

Json json_of(const policy::Calibration& calibration);

}  // namespace hook
