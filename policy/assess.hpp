#pragma once

#include "effects/plan.hpp"
#include "policy/context.hpp"
#include "policy/judge/judgement.hpp"

namespace policy {

// What a call will do, and what the rules make of that.
struct Assessment {
  effects::Plan plan;
  Judgement judgement;
};

Assessment assess(const Event& event, const Context& context);

// Whether the event says where the call runs. If not, it is followed from the project's top.
bool is_located(const Event& event);

}  // namespace policy
