#include "text/pattern.hpp"

#include <optional>

#include "text/strings.hpp"

namespace text {
namespace {

bool same_letter(char a, char b, Case letters) {
  return a == b || (letters == Case::folded && text::to_lower(a) == text::to_lower(b));
}

// Nothing where the locale decides, or for a rare class.
std::optional<bool> is_in_class(std::string_view name, char c) {
  if (static_cast<unsigned char>(c) > 127) return std::nullopt;
  if (name == "upper") return text::is_upper(c);
  if (name == "lower") return text::is_alpha(c) && !text::is_upper(c);
  if (name == "alpha") return text::is_alpha(c);
  if (name == "digit") return text::is_digit(c);
  if (name == "alnum") return text::is_alpha(c) || text::is_digit(c);
  return std::nullopt;
}

// The length of the set that starts `pattern` if it holds `c`; 0 if not; npos if it is not closed.
size_t match_set(std::string_view pattern, char c) {
  const bool negated = pattern.size() > 1 && (pattern[1] == '!' || pattern[1] == '^');
  const size_t first = negated ? 2 : 1;
  bool found = false;
  for (size_t i = first; i < pattern.size(); ++i) {
    if (pattern[i] == ']' && i > first) return found != negated ? i + 1 : 0;
    if (pattern.substr(i).starts_with("[:") && text::contains(pattern.substr(i), ":]")) {
      const auto member = is_in_class(pattern.substr(i + 2, pattern.find(":]", i) - i - 2), c);
      // In doubt it is taken to match, which finds more files, never fewer.
      found = member ? found || *member : !negated;
      i = pattern.find(":]", i) + 1;
    } else if (i + 2 < pattern.size() && pattern[i + 1] == '-' && pattern[i + 2] != ']') {
      found = found || (c >= pattern[i] && c <= pattern[i + 2]);
      i += 2;
    } else {
      found = found || c == pattern[i];
    }
  }
  return std::string_view::npos;
}

// The length of the element that starts `pattern` if it matches `c`, or 0.
size_t match_element(std::string_view pattern, char c, Case letters) {
  if (pattern[0] == '?') return 1;
  if (pattern[0] == '\\' && pattern.size() > 1) return same_letter(pattern[1], c, letters) ? 2 : 0;
  if (pattern[0] == '[') {
    if (const size_t length = match_set(pattern, c); length != std::string_view::npos)
      return length;
  }
  return same_letter(pattern[0], c, letters) ? 1 : 0;
}

// Most patterns in a list fail on their first character.
bool could_start(std::string_view pattern, std::string_view text) {
  const char first = pattern[0];
  return text.empty() || (first | 0x20) == (text[0] | 0x20) || first == '*' || first == '?' ||
         first == '[' || first == '\\';
}

}  // namespace

bool matches(std::string_view pattern, std::string_view text, Case letters) {
  size_t p = 0;
  size_t after_star = 0;
  size_t resume = 0;
  for (size_t t = 0; t < text.size();) {
    if (p < pattern.size() && pattern[p] == '*') {
      after_star = ++p;
      resume = t;
      if (p == pattern.size()) return true;
    } else if (const size_t length =
                   p < pattern.size() ? match_element(pattern.substr(p), text[t], letters) : 0) {
      p += length;
      ++t;
    } else if (after_star > 0) {
      p = after_star;
      t = ++resume;
    } else {
      return false;
    }
  }
  return pattern.find_first_not_of('*', p) == std::string_view::npos;
}

bool matches_any(std::string_view patterns, std::string_view text, std::string_view separators,
                 Case letters) {
  const char separator = separators[0];
  for (std::string_view pattern;
       !(pattern = text::take_piece(patterns, {&separator, 1})).empty();) {
    if (could_start(pattern, text) && matches(pattern, text, letters)) return true;
  }
  return false;
}

bool matches_path(std::string_view pattern, std::string_view path, Case letters) {
  for (std::string_view segment; !(segment = text::take_piece(pattern, "/")).empty();) {
    if (segment == "**") {
      if (pattern.empty()) return true;
      if (pattern.find('/', 1) == std::string_view::npos) {
        return !path.empty() &&
               matches(pattern.substr(1), path.substr(path.rfind('/') + 1), letters);
      }
      while (!matches_path(pattern, path, letters)) {
        if (text::take_piece(path, "/").empty()) return false;
      }
      return true;
    }
    const std::string_view name = text::take_piece(path, "/");
    if (name.empty() || !matches(segment, name, letters)) return false;
  }
  return text::take_piece(path, "/").empty();
}

void append_escaped(std::string& pattern, std::string_view text) {
  for (const char c : text) {
    if (text::contains("*?[\\", c)) pattern += '\\';
    pattern += c;
  }
}

bool has_wildcard(std::string_view pattern) {
  for (size_t i = 0; i < pattern.size(); ++i) {
    const char c = pattern[i];
    if (c == '\\') ++i;
    if (c == '*' || c == '?' || (c == '[' && text::contains(pattern.substr(i, 256), "]")))
      return true;
  }
  return false;
}

}  // namespace text
