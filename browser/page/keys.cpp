#include "browser/page/keys.hpp"

#include <algorithm>
#include <array>

#include "text/strings.hpp"

namespace browser {
namespace {

struct NamedCode {
  std::string_view name;
  int code;
};

constexpr auto kKeyCodes = std::to_array<NamedCode>({
    {"Backspace", 8},
    {"Tab", 9},
    {"Enter", 13},
    {"Escape", 27},
    {"Space", 32},
    {"PageUp", 33},
    {"PageDown", 34},
    {"End", 35},
    {"Home", 36},
    {"ArrowLeft", 37},
    {"ArrowUp", 38},
    {"ArrowRight", 39},
    {"ArrowDown", 40},
    {"Delete", 46},
    {"F2", 113},
});

constexpr auto kModifiers = std::to_array<NamedCode>({
    {"alt", Chord::alt},
    {"control", Chord::control},
    {"ctrl", Chord::control},
    {"meta", Chord::meta},
    {"cmd", Chord::meta},
    {"shift", Chord::shift},
});

char capital_of(char c) {
  return text::is_alpha(c) ? static_cast<char>(c & ~0x20) : c;
}

}  // namespace

std::string Chord::text() const {
  if ((modifiers & ~shift) != 0) return "";
  if (key == "Enter") return "\r";
  if (key == "Space") return " ";
  if (key.size() != 1) return "";
  return modifiers == shift ? std::string{capital_of(key[0])} : key;
}

std::optional<Chord> chord_named(std::string_view name) {
  Chord chord;
  const std::string lower = text::lower(name);
  for (const std::string_view word : text::split(lower, "+ ")) {
    const auto is_word = [&](const NamedCode& one) { return text::lower(one.name) == word; };
    const auto* modifier = std::ranges::find_if(kModifiers, is_word);
    const auto* key = std::ranges::find_if(kKeyCodes, is_word);
    if (!chord.key.empty()) return std::nullopt;
    if (modifier != kModifiers.end()) {
      chord.modifiers |= modifier->code;
    } else if (key != kKeyCodes.end()) {
      chord.code = chord.key = key->name;
      chord.number = key->code;
    } else if (word.size() == 1 && text::is_alnum(word[0]) && (chord.modifiers & Chord::alt) == 0) {
      chord.key = word;
      chord.code = std::string(text::is_digit(word[0]) ? "Digit" : "Key") + capital_of(word[0]);
      chord.number = static_cast<unsigned char>(capital_of(word[0]));
    } else {
      return std::nullopt;
    }
  }
  return chord;
}

}  // namespace browser
