#pragma once

#include <string>
#include <vector>

#include "browser/page/capture.hpp"
#include "browser/page/keys.hpp"
#include "browser/page/outcome.hpp"

namespace browser {

struct SelectOption {
  std::string label;
  std::string value;
  size_t position = 0;
};

// The pointer and the keyboard, aimed by one snapshot. The page's script checks each element
// against that snapshot before anything is sent, and no input is ever sent twice.
class Input {
 public:
  Input(Page& page, const Capture& capture) : page_(page), capture_(capture) {}

  // `kind` is one of the three clicks, and `modifiers` are those of a Chord.
  Attempt click(const Element& element, Operation kind = Operation::click, int modifiers = 0);
  Attempt hover(const Element& element);
  Attempt drag(const Element& element, const Element& destination);
  Attempt type(const Element& element, const std::string& text, bool secret, bool appends);
  Attempt upload(const Element& element, const std::string& file);

  // Without an element, these act on the page.
  Attempt press(const Element* element, std::string_view key);
  Attempt scroll(const Element* element, Operation direction);
  Attempt select_text(const Element* element, const std::string& text);  // All of it when empty.

  // Empty when the element has changed.
  std::vector<SelectOption> options(const Element& element);
  Attempt select(const Element& element, const std::vector<SelectOption>& wanted, bool appends);

 private:
  struct Point {
    double x = 0;
    double y = 0;
  };

  std::optional<Json> run(const Element& element, std::string_view function,
                          const Json& more = Json::array());
  Attempt run_or_on_page(const Element* element, std::string_view function, const Json& more);
  Attempt locate(const Element& element, std::string_view function, std::optional<Point>& point,
                 const Json& more = Json::array());

  Page& page_;
  const Capture& capture_;
};

}  // namespace browser
