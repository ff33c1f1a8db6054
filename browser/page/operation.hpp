#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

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
  double_click,
  right_click,
  append,
  upload,
  // These may have a target.
  select_text,
  scroll,
  scroll_up,
  scroll_left,
  scroll_right,
  // These have none.
  wait,
  go,
  back,
  reload,
  delegate,
  none,
};

std::string_view name_of(Operation operation);
std::string_view meaning_of(Operation operation);  // As Jev reads it.
std::optional<Operation> operation_named(std::string_view name);
bool needs_target(Operation operation);
bool is_click(Operation operation);
bool is_scroll(Operation operation);
std::vector<std::string> input_names();  // Of all but `delegate` and `none`.

}  // namespace browser
