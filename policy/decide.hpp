#pragma once

#include <optional>

#include "jev/question.hpp"
#include "policy/assess.hpp"
#include "policy/session/planted.hpp"

#include "policy/questions/weigh.hpp"

// The first half of a decision: code's verdict, and the questions if Jev could change it.
// questions/weigh.hpp is the second half. Neither touches a file, clock or socket.
namespace policy {

// What code made of an event, and what is left for Jev.
struct Inquiry {
  CodeDecision code;
  std::optional<jev::Request> request;
  Assessment call;
  std::optional<Planted> planted;
  bool unprompted = false;  // The agent would run the call without a prompt in any case.
};

Inquiry examine_call(const Event& event, const Context& context);
Inquiry examine_stop(const Event& event, const Context& context);

// Denies a change of settings that is a `threat` to the guard, which keeps it out of the session.
Inquiry examine_change(const Event& event, const std::string& threat, const Settings& settings);

// Counts a nudge. False if the facts no longer allow one, as when another hook was quicker.
bool record_nudge(Session& session, const Event& event, const Settings& settings);

}  // namespace policy
