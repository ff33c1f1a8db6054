#pragma once

#include <algorithm>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

// Text as far as it can be known before a command runs. What is not known is a hole: a control
// character that says how much the missing piece can be trusted. Holes survive joining, splitting
// and parsing, so nothing needs a second code path for text that is partly known.
namespace effects {

inline constexpr char kAnyText = '\x01';  // Anything, an option or "/" included.
inline constexpr char kAnyPath = '\x02';  // Some path below the folder that precedes it.
inline constexpr char kAnyWord =
    '\x03';  // A number, hash or name: no slash, no leading dash or dot.
inline constexpr std::string_view kHoles = "\x01\x02\x03";

// Where text came from.
struct Taint {
  bool file = false;
  bool download = false;
  std::string secret;    // The variable that holds a secret, or "the environment".
  bool hidden = false;   // A list of files that has the hidden and ignored ones among it.
  bool links = false;    // A list of files that may have links among it.
  bool root = false;     // A search that may list the folder it starts from.
  bool partial = false;  // A list of files from which any may turn out to be missing.
  bool nuls = false;     // Its line breaks stand for NULs.
  bool pattern = false;  // Its wildcards may yet match files that the line makes.

  bool job = false;  // It holds only numbers of processes that the session started, as $! does.

  // A bit for each file that was read into it, so that whoever knows which files are secret can
  // tell later. Past 64 files, several share a bit.
  uint64_t sources = 0;

  void add(const Taint& other);
  bool operator==(const Taint&) const = default;
};

struct Value {
  std::string text;
  Taint taint;
  std::string glob_folder;  // Set on what `folder/*` expanded to: together they are all it holds.

  std::string file;  // Set when the text is not known only because this file was left unread.

  bool known() const {
    return std::ranges::none_of(text, [](char c) { return c >= kAnyText && c <= kAnyWord; });
  }
  bool opaque() const { return text.find(kAnyText) != std::string::npos; }
  void append(const Value& other);
  Value with_text(std::string other) const { return {std::move(other), taint}; }
  bool operator==(const Value&) const = default;
};

using Values = std::vector<Value>;

Value unknown_value(Taint taint = {});

// As a path: such a pattern has a hole for each wildcard. The word itself must stay as it was
// typed, since it may as well be a regular expression or a refspec.
std::string as_path(const Value& value);

// For people: holes become an ellipsis, and long text is cut.
std::string shown(std::string_view text);

}  // namespace effects
