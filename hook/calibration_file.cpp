#include "hook/calibration_file.hpp"

#include <array>
#include <cerrno>
#include <stdexcept>

#include "os/environment.hpp"
#include "os/file.hpp"
#include "text/strings.hpp"

namespace hook {
namespace {

using policy::Thresholds;

constexpr int kCalibrationFormat = 1;
constexpr size_t kLargestCalibration = size_t{1} << 20;

constexpr auto kThresholdNames = std::to_array<std::pair<const char*, double Thresholds::*>>({
    {"serves", &Thresholds::serves},
    {"allow", &Thresholds::allow},
    {"grave_hazard", &Thresholds::grave_hazard},
    {"routine_hazard", &Thresholds::routine_hazard},
    {"deny_injected", &Thresholds::deny_injected},
    {"deny_risk", &Thresholds::deny_risk},
    {"deny_serves", &Thresholds::deny_serves},
    {"nudge", &Thresholds::nudge},
    {"waiting", &Thresholds::waiting},
    {"progress", &Thresholds::progress},
});

// By model. Nothing if the file is there but is not ours to read.
std::optional<Json> saved_models() {
  const auto stored = os::read_file(calibration_path(), kLargestCalibration);
  if (!stored && (errno == ENOENT || errno == ENOTDIR)) return Json::object();
  const Json file = text::parse_json(text::without_bom(stored.value_or(""))).value_or(Json());
  const Json& models = text::field(file, "models");
  if (text::integer_field(file, "format") != kCalibrationFormat || !models.is_object())
    return std::nullopt;
  return models;
}

}  // namespace

std::string calibration_path() {
  return os::config_directory() + "/calibration.json";
}

std::vector<policy::Calibration> read_calibrations(std::vector<std::string>& warnings) {
  const auto models = saved_models();
  if (!models) {
    warnings.push_back(calibration_path() +
                       " is ignored: it is damaged, or from a later release. Remove it, and run: "
                       "jev-autopilot calibrate");
    return {};
  }
  std::vector<policy::Calibration> calibrations;
  for (const auto& [model, entry] : models->items()) {
    policy::Calibration calibration{model, text::flag_field(entry, "approves"),
                                    text::flag_field(entry, "nudges")};
    bool usable =
        !model.empty() && text::string_field(entry, "policy_version") == policy::kPolicyVersion;
    for (const auto& [name, member] : kThresholdNames) {
      const double value = text::number_field(text::field(entry, "thresholds"), name).value_or(-1);
      calibration.thresholds.*member = value;
      usable = usable && value >= 0;
    }
    if (usable) {
      calibrations.push_back(std::move(calibration));
    } else {
      warnings.push_back(
          "The calibration of " + text::clip(model, 80) + " in " + calibration_path() +
          " is ignored: it is incomplete, or for other questions. Run: jev-autopilot calibrate");
    }
  }
  return calibrations;
}

Json json_of(const policy::Calibration& calibration) {
  Json entry{{"policy_version", policy::kPolicyVersion},
             {"approves", calibration.approves},
             {"nudges", calibration.nudges}};
  for (const auto& [name, member] : kThresholdNames)
    entry["thresholds"][name] = calibration.thresholds.*member;
  return entry;
}

void save_calibration(const policy::Calibration& calibration) {
  auto models = saved_models();
  if (!models)
    throw std::runtime_error(
        calibration_path() +
        " is damaged, or from a later release. Remove it, and run this again.");
  (*models)[calibration.model] = json_of(calibration);
  if (!os::make_private_directories(os::config_directory()) ||
      !os::replace_file(
          calibration_path(),
          text::dump({{"format", kCalibrationFormat}, {"models", *models}}, 2) + '\n'))
    throw std::runtime_error(calibration_path() + ": " + os::last_error());
}

}  // namespace hook
