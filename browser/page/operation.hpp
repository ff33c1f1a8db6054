#pragma once

#include <optional>
#include <string_view>

namespace browser {

// `none` proposes nothing, and `delegate` hands the step back to the caller.
enum class Operation {
  click,
  type,
  enter,
  key,
  select,
  hover,
  drag,
  upload,
  scroll,
  wait,
  go,
  delegate,
  none,
};

std::string_view name_of(Operation operation);
std::string_view meaning_of(Operation operation);  // As Jev reads it.
std::optional<Operation> operation_named(std::string_view name);
bool needs_target(Operation operation);

// The keys that Jev may pick, separated by spaces.
inline constexpr std::string_view kKeyNames =
    "Escape ArrowDown ArrowUp ArrowLeft ArrowRight Tab Space Enter Backspace Delete Home End "
    "PageDown PageUp";

}  // namespace browser
