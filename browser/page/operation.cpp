#include "browser/page/operation.hpp"

#include <algorithm>
#include <array>

namespace browser {
namespace {

struct OperationText {
  std::string_view name;
  std::string_view meaning;
};

constexpr auto kOperationTexts = std::to_array<OperationText>({
    {"click", "Click a button, link, checkbox, radio button, tab or menu item"},
    {"type", "Type the supplied values into their fields"},
    {"enter", "Press Enter in a field that is already filled"},
    {"key", "Press another key, such as Escape, an arrow or a shortcut"},
    {"select", "Select an option in a drop-down list"},
    {"hover", "Hover over an element to reveal what it hides"},
    {"drag", "Drag one element onto another"},
    {"double_click", "Double-click an element, as to open or edit it"},
    {"right_click", "Right-click an element to open its menu"},
    {"append", "Add a supplied value to what a field or list holds, keeping that"},
    {"upload", "Upload a supplied file"},
    {"select_text", "Highlight text: a supplied value, or all the text of an element"},
    {"scroll", "Scroll the page or a pane down, so that more content loads"},
    {"scroll_up", "Scroll the page or a pane up"},
    {"scroll_left", "Scroll a pane to the left"},
    {"scroll_right", "Scroll a pane to the right"},
    {"wait", "Wait, because the page is still loading"},
    {"goto", "Go to a supplied URL"},
    {"back", "Go back to the previous page"},
    {"reload", "Reload the page"},
    {"delegate", "Delegate: the step needs text that was not supplied, counting or reasoning"},
    {"none", "Nothing: the goal is done, or no action can help"},
});
static_assert(kOperationTexts.size() == static_cast<size_t>(Operation::none) + 1);

}  // namespace

std::string_view name_of(Operation operation) {
  return kOperationTexts.at(static_cast<size_t>(operation)).name;
}

std::string_view meaning_of(Operation operation) {
  return kOperationTexts.at(static_cast<size_t>(operation)).meaning;
}

std::optional<Operation> operation_named(std::string_view name) {
  const auto* found = std::ranges::find(kOperationTexts, name, &OperationText::name);
  if (found == kOperationTexts.end()) return std::nullopt;
  return static_cast<Operation>(found - kOperationTexts.begin());
}

bool needs_target(Operation operation) {
  return operation <= Operation::upload;
}

bool is_click(Operation operation) {
  return operation == Operation::click || operation == Operation::double_click ||
         operation == Operation::right_click;
}

bool is_scroll(Operation operation) {
  return operation >= Operation::scroll && operation <= Operation::scroll_right;
}

std::vector<std::string> input_names() {
  std::vector<std::string> names;
  for (size_t index = 0; index < static_cast<size_t>(Operation::delegate); ++index) {
    names.emplace_back(kOperationTexts.at(index).name);
  }
  return names;
}

}  // namespace browser
