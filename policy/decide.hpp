#pragma once

#include <functional>
#include <optional>
#include <string_view>

#include "jev/endpoint.hpp"
#include "jev/question.hpp"
#include "policy/facts.hpp"
#include "policy/planted.hpp"
#include "policy/session.hpp"
#include "policy/settings.hpp"
#include "policy/weigh.hpp"

// The first half of a decision: code's verdict, and the questions if Jev could change it. weigh.hpp
// is the second half. Neither touches a file, clock or socket.
namespace policy {

struct Context {
  const Settings& settings;
  const Places& places;
  Facts& facts;
  const Session& session;
  std::function<std::string_view()> seen;  // Loaded only for a call that could be planted.
  jev::Variables variable;                 // The hook's environment.
};

struct Opening {
  Grounds grounds;
  std::optional<jev::Request> request;
  Assessment assessment;
  std::optional<Planted> planted;
};

Opening open_call(const Event& event, const Context& context);
Opening open_stop(const Event& event, const Context& context);

// Counts a nudge. False if the facts no longer allow one, as when another hook was quicker.
bool record_nudge(Session& session, const Event& event, const Settings& settings);

}  // namespace policy
