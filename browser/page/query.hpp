#pragma once

#include <string>
#include <vector>

#include "browser/page/capture.hpp"

// Questions about a captured page that its table does not answer. All throw Failure for a selector
// that cannot be parsed.
namespace browser {

// The role of an element that is no control, and that only a query finds.
inline constexpr std::string_view kTextRole = "text";

// Visible text, a CSS selector, or both.
struct Query {
  std::string text;
  std::string selector;

  bool empty() const { return text.empty() && selector.empty(); }
};

// The elements that match, each ready to be the target of `operation` in this capture. A part of a
// control gives that control.
std::vector<Element> pick(Page& page, const Capture& capture, const Query& query,
                          Operation operation, const text::Secrets& secrets);

// `matches`: the box and these computed styles of `element` or, when that is null, of each match.
Json inspect(Page& page, const Capture& capture, const Element* element, const Query& query,
             const std::vector<std::string>& styles, const text::Secrets& secrets);

// What stands round a control, in its dialog or else on its page.
struct Surroundings {
  enum class Kind { text, heading, button, link, choice, card };  // `card` is a field for one.

  struct Part {
    Kind kind;
    std::string words;
  };

  std::vector<Part> before;  // In page order, like `after`.
  std::vector<Part> after;
  bool in_dialog = false;
  bool in_navigation = false;
};

// For a field, they are those of the button that Enter presses.
Surroundings surroundings_of(Page& page, const Capture& capture, const Element& element);

}  // namespace browser
