#pragma once

#include <string_view>

#include "browser/loop/progress.hpp"

// What code can tell, from words alone, of a step that pays, orders, sends or deletes. Jev is asked
// as well, since it scores some final buttons near 0.5; neither can overrule the other's yes.
namespace browser {

// The verb for what a move with a target does, such as "pays"; empty when code sees nothing.
std::string_view irreversible_effect(const Move& move);

// The same for accepting a dialog with this message.
std::string_view irreversible_effect(std::string_view message);

// Whether the operation can set something off, as typing and hovering cannot.
bool can_commit(Operation operation);

// Whether it would send the element's form.
bool sends_form(Operation operation, const Element& element, std::string_view key);

}  // namespace browser
