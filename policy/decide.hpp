// The first half of a decision: code's verdict, and the questions if Jev could change it.
// questions/weigh.hpp is the second half. Neither touches a file, clock or socket.
#pragma once

#include <optional>

#include "jev/question.hpp"
#include "policy/judge/judgement.hpp"
#include "policy/questions/weigh.hpp"
#include "policy/session/planted.hpp"
#include "policy/session/session.hpp"
#include "policy/settings/settings.hpp"
#include "project/protection.hpp"

namespace policy {

// What prediction, the rules and the checkpoint have made of a call. `judgement` points into
// `plan`.
struct Assessment {
  effects::Plan plan;
  project::Protection protection;
  Judgement judgement;
  std::optional<Planted> planted;
  std::vector<Prohibition> instructed;  // What the agent's files of instructions forbid.

  Assessment() = default;
  Assessment(Assessment&&) = default;
  Assessment& operator=(Assessment&&) = default;
};

// What code made of an event, and what is left for Jev.
struct Inquiry {
  CodeDecision code;
  std::optional<jev::Request> request;
  std::string consent;       // To be noted if the user says yes.
  bool unprompted = false;   // The agent would run the call without a prompt in any case.
  bool false_claim = false;  // The closing message says that checks pass, and the facts disagree.
};

Inquiry examine_call(const Event& event, const Assessment& call, const Session& session,
                     const Settings& settings);
// Denies a change of settings that is a `threat` to the guard, which keeps it out of the session.
Inquiry examine_change(const SettingsChange& change, const std::string& threat,
                       const Settings& settings);

// Whether the event says where the call runs. If not, it is followed from the project's top.
bool is_located(const Event& event);

}  // namespace policy
