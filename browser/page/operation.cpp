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
    {"key", "Press another key, such as Escape or an arrow"},
    {"select", "Select an option in a drop-down list"},
    {"hover", "Hover over an element to reveal what it hides"},
    {"drag", "Drag one element onto another"},
    {"upload", "Upload a supplied file"},
    {"scroll", "Scroll down so that more content loads"},
    {"wait", "Wait, because the page is still loading"},
    {"goto", "Go to a supplied URL"},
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

}  // namespace browser
