#pragma once

#include <string>
#include <vector>

#include "browser/page/capture.hpp"
#include "browser/page/outcome.hpp"

namespace browser {

struct SelectOption {
  std::string label;
  std::string value;
};

// The pointer and the keyboard, aimed by one snapshot. The page's script checks each element
// against that snapshot before anything is sent, and no input is ever sent twice.
class Input {
 public:
  Input(Page& page, const Capture& capture) : page_(page), capture_(capture) {}

  Attempt click(const Element& element);
  Attempt hover(const Element& element);
  Attempt drag(const Element& element, const Element& destination);
  Attempt type(const Element& element, const std::string& text, bool secret);
  Attempt upload(const Element& element, const std::string& file);

  // Without an element, these act on the page.
  Attempt press(const Element* element, std::string_view key);
  Attempt scroll(const Element* element);

  // Empty when the element has changed.
  std::vector<SelectOption> options(const Element& element);
  Attempt select(const Element& element, size_t position, const std::string& label);

 private:
  struct Point {
    double x = 0;
    double y = 0;
  };

  std::optional<Json> run(const Element& element, std::string_view function,
                          const Json& more = Json::array());
  Attempt locate(const Element& element, std::string_view function, std::optional<Point>& point);

  Page& page_;
  const Capture& capture_;
};

}  // namespace browser
