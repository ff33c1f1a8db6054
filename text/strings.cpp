#include "text/strings.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>
#include <cmath>
#include <cstdlib>
#include <numeric>

namespace text {
namespace {

constexpr std::string_view kEllipsis = "…";

bool continues_character(char c) {
  return (static_cast<unsigned char>(c) & 0xC0) == 0x80;
}

size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), size_t{0});
  for (const char letter : a) {
    size_t diagonal = row[0]++;
    for (size_t j = 1; j <= b.size(); ++j) {
      const size_t swap = diagonal + (to_lower(letter) == to_lower(b[j - 1]) ? 0 : 1);
      diagonal = row[j];
      row[j] = std::min({swap, row[j] + 1, row[j - 1] + 1});
    }
  }
  return row.back();
}

// The length of the control or bidirectional character that starts `text`, or 0.
size_t control_length(std::string_view text) {
  const auto byte = [&](size_t i) { return i < text.size() ? text[i] & 0xFF : 0; };
  if (byte(0) < 0x20 || byte(0) == 0x7F) return 1;
  if (byte(0) == 0xC2 && byte(1) >= 0x80 && byte(1) <= 0x9F) return 2;
  if (byte(0) != 0xE2) return 0;
  const bool embedding = byte(1) == 0x80 && byte(2) >= 0xA8 && byte(2) <= 0xAE;
  const bool isolate = byte(1) == 0x81 && byte(2) >= 0xA6 && byte(2) <= 0xA9;
  return embedding || isolate ? 3 : 0;
}

// Zero if `text` does not start with UTF-8, as a file's name need not.
size_t character_length(std::string_view text) {
  const auto length = static_cast<size_t>(std::countl_one(static_cast<unsigned char>(text[0])));
  if (length == 0) return 1;
  const bool is_whole = length >= 2 && length <= std::min<size_t>(text.size(), 4) &&
                        std::ranges::all_of(text.substr(1, length - 1), continues_character);
  return is_whole ? length : 0;
}

}  // namespace

std::string lower(std::string_view text) {
  std::string result(text);
  for (char& c : result) c = to_lower(c);
  return result;
}

std::string_view trim(std::string_view text, std::string_view blanks) {
  const size_t first = text.find_first_not_of(blanks);
  if (first == std::string_view::npos) return {};
  return text.substr(first, text.find_last_not_of(blanks) - first + 1);
}

std::string_view without_bom(std::string_view text) {
  return text.starts_with("\xEF\xBB\xBF") ? text.substr(3) : text;
}

std::string as_typed(std::string_view file) {
  return replace_all(without_bom(file), "\r\n", "\n");
}

std::string shell_quoted(std::string_view word) {
  const auto is_plain = [](char c) { return is_word(c) || contains("/.-@+:,", c); };
  return !word.empty() && std::ranges::all_of(word, is_plain)
             ? std::string(word)
             : '\'' + replace_all(word, "'", "'\\''") + '\'';
}

bool all_digits(std::string_view text) {
  return !text.empty() && std::ranges::all_of(text, is_digit);
}

std::string_view take_piece_of_any(std::string_view& rest, std::string_view separators) {
  const auto separates = [&](char c) {
    for (const char separator : separators) {
      if (c == separator) return true;
    }
    return false;
  };
  size_t start = 0;
  while (start < rest.size() && separates(rest[start])) ++start;
  size_t end = start;
  while (end < rest.size() && !separates(rest[end])) ++end;
  const std::string_view piece = rest.substr(start, end - start);
  rest.remove_prefix(end);
  return piece;
}

std::vector<std::string_view> split(std::string_view text, std::string_view separators) {
  std::vector<std::string_view> pieces;
  for (std::string_view piece; !(piece = take_piece(text, separators)).empty();) {
    pieces.push_back(piece);
  }
  return pieces;
}

std::vector<std::string_view> lines(std::string_view text) {
  std::vector<std::string_view> result;
  while (!text.empty()) {
    const size_t end = std::min(text.find('\n'), text.size());
    std::string_view line = text.substr(0, end);
    if (line.ends_with('\r')) line.remove_suffix(1);
    result.push_back(line);
    text.remove_prefix(std::min(end + 1, text.size()));
  }
  return result;
}

std::string join(std::span<const std::string> pieces, std::string_view separator) {
  std::string result;
  for (const std::string& piece : pieces) {
    if (&piece != pieces.data()) result += separator;
    result += piece;
  }
  return result;
}

std::string replace_all(std::string_view text, std::string_view from, std::string_view to) {
  std::string result;
  for (size_t at = 0; !from.empty() && (at = text.find(from)) != std::string_view::npos;) {
    result.append(text.substr(0, at)).append(to);
    text.remove_prefix(at + from.size());
  }
  return result.append(text);
}

bool one_of(std::string_view word, std::string_view words) {
  if (word.empty() || contains(word, " ")) return false;
  for (size_t at = 0; (at = words.find(word, at)) != std::string_view::npos; ++at) {
    const size_t end = at + word.size();
    if ((at == 0 || words[at - 1] == ' ') && (end == words.size() || words[end] == ' ')) {
      return true;
    }
  }
  return false;
}

bool contains_any(std::string_view text, std::string_view words) {
  for (std::string_view word; !(word = take_piece(words, " ")).empty();) {
    if (contains(text, word)) return true;
  }
  return false;
}

bool contains_word(std::string_view text, std::string_view word) {
  if (word.empty()) return false;
  for (size_t at = 0; (at = text.find(word, at)) != std::string_view::npos; ++at) {
    const size_t end = at + word.size();
    const bool joined_before = at > 0 && is_word(text[at - 1]) && is_word(word.front());
    const bool joined_after = end < text.size() && is_word(text[end]) && is_word(word.back());
    if (!joined_before && !joined_after) return true;
  }
  return false;
}

std::string clip(std::string_view text, size_t bytes) {
  if (text.size() <= bytes) return std::string(text);
  size_t end = bytes - std::min(bytes, kEllipsis.size());
  while (end > 0 && continues_character(text[end])) --end;
  return std::string(text.substr(0, end)).append(kEllipsis);
}

std::string clip_front(std::string_view text, size_t bytes) {
  if (text.size() <= bytes) return std::string(text);
  size_t start = text.size() - (bytes - std::min(bytes, kEllipsis.size()));
  while (start < text.size() && continues_character(text[start])) ++start;
  return std::string(kEllipsis).append(text.substr(start));
}

std::string printable(std::string_view text) {
  constexpr std::string_view kHex = "0123456789abcdef";
  std::string result;
  while (!text.empty()) {
    const size_t whole = character_length(text);
    const size_t length = whole == 0 ? 1 : control_length(text);
    if (length == 0) {
      result += text.substr(0, whole);
    } else if (text[0] == '\n' || text[0] == '\t') {
      result += text[0] == '\n' ? "\\n" : "\\t";
    } else {
      for (const char c : text.substr(0, length)) {
        result += {'\\', 'x', kHex[(c >> 4) & 0xF], kHex[c & 0xF]};
      }
    }
    text.remove_prefix(std::max(length, whole));
  }
  return result;
}

std::optional<double> parse_number(std::string_view text) {
  const std::string digits(trim(text));
  char* end = nullptr;
  const double value = std::strtod(digits.c_str(), &end);
  if (digits.empty() || *end != '\0' || !std::isfinite(value)) return std::nullopt;
  return value;
}

std::string fixed(double value, int decimals) {
  std::array<char, 400> buffer{};  // The largest double has 309 digits.
  char* const first = buffer.data();
  return {
      first,
      std::to_chars(first, first + buffer.size(), value, std::chars_format::fixed, decimals).ptr};
}

std::string count_of(size_t count, std::string_view noun) {
  return std::to_string(count).append(" ").append(noun).append(count == 1 ? "" : "s");
}

std::string suggestion(std::string_view typed, std::string_view words) {
  const std::vector<std::string_view> candidates = split(words);
  const auto distance = [&](std::string_view word) {
    return edit_distance(typed.substr(0, 80), word);
  };
  const auto nearest = std::ranges::min_element(candidates, {}, distance);
  if (nearest != candidates.end() && distance(*nearest) <= 1 + nearest->size() / 3) {
    return std::string(" Did you mean '").append(*nearest).append("'?");
  }
  if (candidates.size() > 24) return "";
  return std::string(" Use one of: ").append(replace_all(words, " ", ", ")).append(".");
}

}  // namespace text
