#include "policy/model.hpp"

#include <algorithm>

namespace policy {
namespace {

constexpr size_t kShortestPrompt = 160;

void withdraw_approval(CodeDecision& code, std::string_view why) {
  if (code.may_approve) code.decision.reason.append(" ").append(why);
  code.may_approve = false;
}

// Empty if the reply counts in full.
std::string_view objection_to(const jev::Reply& reply, const CodeDecision& code,
                              const Settings& settings) {
  if (reply.truncated) return "The server cut the state short. Set jev.max_tokens to its window.";
  if (const Calibration* calibration = calibration_of(reply.model, settings)) {
    const bool passed = code.stop ? calibration->nudges : calibration->approves;
    return passed ? "" : "In calibration, this model could not tell such cases apart.";
  }
  if (reply.from_jev || code.stop || code.level == Class::routine) return "";
  return "The model is neither Jev nor calibrated. Run: jev-autopilot calibrate";
}

}  // namespace

void fit_to_window(jev::Request& request, CodeDecision& code, const jev::Limits& limits) {
  if (jev::fits(request, limits)) return;
  // Any prompt may forbid an unknown call. A routine one is approved whatever they say.
  bool enough_left = false;
  if (const auto prompts = request.state.find("user_requests"); prompts != request.state.end()) {
    while (prompts->size() > 1 && !jev::fits(request, limits)) prompts->erase(0);
    enough_left =
        jev::shorten(request, *prompts, limits, kShortestPrompt) && code.level == Class::routine;
  }
  if (enough_left) return;
  jev::shorten(request, request.state, limits);
  withdraw_approval(code, "It is too long for the model to see whole.");
}

const Calibration* calibration_of(std::string_view model, const Settings& settings) {
  const auto found = std::ranges::find(settings.calibrations, model, &Calibration::model);
  return found == settings.calibrations.end() ? nullptr : &*found;
}

const Thresholds& thresholds_for(std::string_view model, const Settings& settings) {
  const Calibration* calibration = calibration_of(model, settings);
  return calibration != nullptr ? calibration->thresholds : settings.thresholds;
}

Scores admit(const jev::Reply& reply, CodeDecision& code, const Settings& settings) {
  Scores scores;
  if (reply.failure) return scores;
  if (const std::string_view objection = objection_to(reply, code, settings); !objection.empty()) {
    withdraw_approval(code, objection);
    if (code.stop) {
      if (code.decision.verdict == Verdict::none) code.decision.reason = objection;
      return scores;
    }
  }
  for (const auto& [id, answer] : reply.answers) scores.emplace(id, answer.value);
  return scores;
}

}  // namespace policy
