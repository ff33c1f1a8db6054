#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "browser/page/query.hpp"

namespace browser {

// Why a step needs approval.
struct Danger {
  std::string_view effect;  // Such as "pays"; empty when code sees none.
  std::string grounds;      // The words on the page that say so, unless they are the control's own.

  explicit operator bool() const { return !effect.empty(); }
};

// Reading them takes a call to the page, which most steps can do without.
using LookAround = std::function<Surroundings()>;

// What pressing a control agrees to when its own label does not say: the question or warning above
// it, the action chosen beside it, or the payment on its page.
Danger danger_of_answer(std::string_view label, bool is_link, const LookAround& look_around);

}  // namespace browser
