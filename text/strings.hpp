#pragma once

#include <algorithm>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

// ASCII-only on purpose: commands and options are ASCII, and a locale costs start-up time.
namespace text {

constexpr bool is_digit(char c) {
  return c >= '0' && c <= '9';
}
constexpr bool is_upper(char c) {
  return c >= 'A' && c <= 'Z';
}
constexpr bool is_alpha(char c) {
  return is_upper(c) || (c >= 'a' && c <= 'z');
}
constexpr bool is_alnum(char c) {
  return is_alpha(c) || is_digit(c);
}
constexpr bool is_word(char c) {
  return is_alnum(c) || c == '_';
}
constexpr bool is_space(char c) {
  return c == ' ' || (c >= '\t' && c <= '\r');
}
constexpr char to_lower(char c) {
  return is_upper(c) ? static_cast<char>(c - 'A' + 'a') : c;
}
constexpr bool contains(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

// For a few characters, where a call of memchr would be most of a scan.
constexpr bool contains(std::string_view text, char c) {
  return std::ranges::find(text, c) != text.end();
}

inline constexpr std::string_view kBlanks = " \t\r\n";

std::string lower(std::string_view text);
std::string_view trim(std::string_view text, std::string_view blanks = kBlanks);
std::string_view without_bom(std::string_view text);
std::string as_typed(std::string_view file);  // Without a byte order mark and CRLF.
std::string shell_quoted(
    std::string_view word);  // One word for a POSIX shell, in quotes if need be.
bool all_digits(std::string_view text);

// The pieces between separators. `split` leaves out the empty ones; `lines` keeps them, and drops
// a carriage return at the end of each.
std::vector<std::string_view> split(std::string_view text, std::string_view separators = kBlanks);
std::vector<std::string_view> lines(std::string_view text);
std::string join(std::span<const std::string> pieces, std::string_view separator);
std::string replace_all(std::string_view text, std::string_view from, std::string_view to);

// Takes the next piece off the front of `rest`; empty when there is none. Allocates nothing.
// Rule tables are read with it, so the case of one separator is inline.
std::string_view take_piece_of_any(std::string_view& rest, std::string_view separators);
inline std::string_view take_piece(std::string_view& rest, std::string_view separators = kBlanks) {
  if (separators.size() != 1) return take_piece_of_any(rest, separators);
  while (!rest.empty() && rest[0] == separators[0]) rest.remove_prefix(1);
  const std::string_view piece(rest.data(), std::min(rest.find(separators[0]), rest.size()));
  rest.remove_prefix(piece.size());
  return piece;
}

// `words` is a space-separated list: one_of(name, "cd pushd").
bool one_of(std::string_view word, std::string_view words);
bool contains_any(std::string_view text, std::string_view words);

// Whether `word` stands in `text` with no letter, digit or underscore joined to it.
bool contains_word(std::string_view text, std::string_view word);

// At most `bytes` bytes, cut between characters, with an ellipsis where something is missing.
std::string clip(std::string_view text, size_t bytes);
std::string clip_front(std::string_view text, size_t bytes);

// For a terminal: control and bidirectional characters become visible escapes.
std::string printable(std::string_view text);

std::optional<double> parse_number(std::string_view text);
std::string fixed(double value, int decimals);
std::string count_of(size_t count, std::string_view noun);  // "1 file", "3 files"

// " Did you mean 'x'?" for the nearest of the space-separated `words`, or a list of them all.
std::string suggestion(std::string_view typed, std::string_view words);

}  // namespace text
