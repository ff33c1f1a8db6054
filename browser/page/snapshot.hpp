#pragma once

#include <string>
#include <vector>

#include "browser/page/operation.hpp"

// The page as one round sees it. Every text here is already free of the space's secrets.
namespace browser {

// How a step points at an element when its index is long gone.
struct Locator {
  std::string role;
  std::string label;
  std::string context;  // The title of its row, card or group.
};

struct Element : Locator {
  std::string detail;  // The rest of that row's or card's text.
  std::string name;    // A field's name in its form.
  std::string hint;    // A field's placeholder or type.
  std::string value;
  std::string face;  // The words on a control whose label comes from elsewhere.
  std::string href;
  std::string submits;  // The label of the button that sends this field, as Enter does.
  std::string action;   // Where its form is sent.
  std::vector<std::string> state;
  std::vector<std::string> options;
  std::vector<Operation> can;
  Locator plain;  // Its role and label by markup alone, where those differ. Flows may hold them.
  bool titles_task = false;  // It is the title beside a checkbox, and so may be no command.
  bool shows_secret = false;
  size_t twin = 0;   // From 1, among elements that nothing else tells apart.
  size_t depth = 0;  // Of the deepest ancestor shared with the element before it.
  size_t frame = 0;
  size_t slot = 0;  // Its index within the frame.

  bool is(std::string_view word) const;
  bool allows(Operation operation) const;
  bool is_toggle() const { return is("checked") || is("unchecked"); }
};

struct Line {
  std::string text;
  bool heading = false;
  bool announced = false;  // In an alert, a status or a dialog.
  bool in_view = false;
  std::string redacted;  // For Jev: also without whatever else looks like a secret.
  size_t frame = 0;
  size_t slot = 0;
};

// `&Line::text` for the caller, `&Line::redacted` for Jev.
using LineText = std::string Line::*;

struct Snapshot {
  long long id = 0;
  std::string url;
  std::string title;
  std::vector<Element> elements;
  std::vector<Line> lines;
  std::vector<std::string> foreign;  // The origins of visible frames that were not read.
  std::string position;              // Of the scroll bars, the focus and the caret.
  bool unsent = false;               // A form that we filled has not been sent since.
};

std::string describe(const Locator& target);   // button "Add" in "Blue mug"
std::string identify(const Element& element);  // The same, and which of its twins it is.
std::string describe_fully(const Element& element);
std::string describe_with_uses(const Element& element);  // Also its options and operations.

// Equal for snapshots of an unchanged page. Without `numbers`, digits in its text do not count.
size_t fingerprint(const Snapshot& snapshot, bool numbers);

// Fills in `redacted`. It is done before any line is cut or left out, because a part of a secret,
// or a secret without the name before it, is no longer recognised.
void redact_lines(std::vector<Line>& lines);

// A whole page can be one line. This cuts those longer than `bytes` at spaces.
std::vector<Line> short_lines(const std::vector<Line>& lines, size_t bytes);

// At most `bytes` of the text in page order. What is announced, new since `before`, or in view goes
// first; the rest fills what room is left.
std::string excerpt(const Snapshot& snapshot, const Snapshot* before, size_t bytes, LineText which);

// The lines that `before` lacks, redacted.
std::string new_text(const Snapshot& snapshot, const Snapshot& before, size_t bytes);

}  // namespace browser
