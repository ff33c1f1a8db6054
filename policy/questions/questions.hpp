#pragma once

#include <optional>
#include <span>
#include <string_view>

#include "effects/facts.hpp"
#include "jev/question.hpp"
#include "policy/judge/judgement.hpp"
#include "policy/session/planted.hpp"
#include "policy/session/session.hpp"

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

CallRequest request_for_call(const Event& event, const effects::Plan& plan,
                             const Judgement& judgement, const Session& session,
                             const std::optional<Planted>& planted, Secrets secrets);
jev::Request request_for_stop(const std::string& closing_message, const Session& session);
jev::Question question_of_claim();

}  // namespace policy
