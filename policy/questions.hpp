#pragma once

#include <optional>
#include <span>
#include <string_view>

#include "jev/question.hpp"
#include "policy/assessment.hpp"
#include "policy/facts.hpp"
#include "policy/planted.hpp"
#include "policy/session.hpp"

// What Jev is asked, and all that it is shown. Each question is about one fact and never asks for
// a verdict, since text in the state can steer a verdict. Criteria say what does not count.
namespace policy {

struct Hazard {
  std::string_view id;
  bool grave;  // Money or lasting loss.
  std::string_view label;
  std::string_view question;
  std::string_view yes;
  std::string_view no;
};

std::span<const Hazard> hazards();

struct CallRequest {
  jev::Request request;
  bool cut = false;  // Jev does not see the whole call.
};

CallRequest request_for_call(const Event& event, const Assessment& assessment,
                             const Session& session, const std::optional<Planted>& planted,
                             const Places& places, Secrets secrets);
jev::Request request_for_stop(const std::string& closing_message, const Session& session);

}  // namespace policy
