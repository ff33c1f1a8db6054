#pragma once

#include <string_view>

#include "jev/answer.hpp"
#include "policy/questions/weigh.hpp"
#include "policy/settings/settings.hpp"

// The questions and thresholds are made for Jev. Another model may see less of the state, and its
// scores mean something else until they are calibrated.
namespace policy {

// Shortens the state to the model's window, and withdraws approval if that loses what it turns on.
void fit_to_window(jev::Request& request, CodeDecision& code, const jev::Limits& limits);

// The calibration of the model that answered, if there is one.
const Calibration* calibration_of(std::string_view model, const Settings& settings);
const Thresholds& thresholds_for(std::string_view model, const Settings& settings);

// The scores in a reply. If it may not approve or nudge, `code` is changed to say so.
Scores admit(const jev::Reply& reply, CodeDecision& code, const Settings& settings);

}  // namespace policy
