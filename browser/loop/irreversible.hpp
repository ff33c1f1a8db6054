#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "browser/loop/answering.hpp"
#include "browser/loop/progress.hpp"

// What code can tell of a step that pays, orders, sends or deletes: by the control's own words, by
// what it answers, and by the requests that it sets off. Jev is asked as well, since it scores some
// final buttons near 0.5; neither can overrule the other's yes.
namespace browser {

// Of a move with a target.
Danger danger_of(const Move& move, const LookAround& look_around);

// The effect of each request that follows this move, if it is one to hold. The function outlives
// the move's snapshot.
std::function<std::string(const Outgoing&)> request_judge_for(const Move& move);

// Whether the operation can set something off, as typing and hovering cannot.
bool can_commit(Operation operation);

// Whether it would send the element's form.
bool sends_form(Operation operation, const Element& element, std::string_view key);

}  // namespace browser
