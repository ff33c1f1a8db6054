#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace browser {

// The keys that Jev may pick, separated by spaces.
inline constexpr std::string_view kKeyNames =
    "Escape ArrowDown ArrowUp ArrowLeft ArrowRight Tab Space Enter Backspace Delete Home End "
    "PageDown PageUp F2 Shift+Tab Shift+Enter Control+Enter Shift+ArrowDown Control+a Control+c "
    "Control+x Control+v Control+z Control+b Control+i";

// A key with its modifiers, such as Control+Shift+ArrowLeft, or modifiers alone for a click.
struct Chord {
  // The bits of the DevTools protocol.
  enum Modifier { alt = 1, control = 2, meta = 4, shift = 8 };

  int modifiers = 0;
  std::string key;   // A name such as Enter, a small letter or a digit.
  std::string code;  // Of the physical key.
  int number = 0;    // Its virtual key code.

  bool is_shortcut() const { return (modifiers & (control | meta)) != 0; }
  bool pastes() const { return is_shortcut() && key == "v"; }
  std::string text() const;  // What it types, if anything.
};

// Case does not matter. Nothing for an unknown name, and for Alt with a letter or a digit: that is
// an access key, which presses an element other than the one that was judged.
std::optional<Chord> chord_named(std::string_view name);

}  // namespace browser
