#include "effects/shell/printing.hpp"

#include <algorithm>

#include "shell/escapes.hpp"
#include "text/strings.hpp"

namespace effects {
namespace {

constexpr size_t kLongestPrinted = size_t{4} << 20;

}  // namespace

Value place_on_path(const Value& name) {
  if (!name.known() || text::contains(name.text, '/')) return unknown_value(name.taint);
  return {std::string{kAnyText, '/'} + name.text + '\n'};
}

Value joined(const Values& words) {
  Value line;
  for (const Value& word : words) {
    if (&word != words.data()) line.text += ' ';
    line.append(word);
  }
  return line;
}

// Shells disagree on whether a plain echo reads escapes, so text with one is not known.
Value echo_output(const Values& words) {
  std::string flags;
  auto first = words.begin() + 1;
  for (; first != words.end() && first->text.size() > 1 && first->text[0] == '-' &&
         first->text.find_first_not_of("neE", 1) == std::string::npos;
       ++first) {
    flags += first->text;
  }
  Value line = joined({first, words.end()});
  if (text::contains(line.text, "\\")) {
    line.text =
        text::contains(flags, "e") ? shell::decode_escapes(line.text, true) : line.text + kAnyText;
  }
  if (!text::contains(flags, "n")) line.text += '\n';
  return line;
}

Value printf_output(const Values& words) {
  size_t next = words.size() > 1 && words[1].text == "--" ? 2 : 1;
  Value output = joined(words).with_text("");
  if (next >= words.size()) return output;
  const std::string_view format = words[next++].text;
  for (bool again = true; again;) {
    const size_t first = next;
    for (size_t at = 0; at < format.size();) {
      const size_t percent = std::min(format.find('%', at), format.size());
      output.text += shell::decode_escapes(format.substr(at, percent - at));
      if (percent == format.size()) break;
      const size_t letter =
          std::min(format.find_first_not_of("-+ #0123456789.", percent + 1), format.size() - 1);
      const std::string_view directive = format.substr(percent, letter + 1 - percent);
      const std::string argument =
          directive != "%%" && next < words.size() ? words[next++].text : "";
      output.text += directive == "%%"   ? "%"
                     : directive == "%s" ? argument
                     : directive == "%b"
                         ? shell::decode_escapes(argument, true)
                         : std::string(1, directive.ends_with('d') ? kAnyWord : kAnyText);
      at = std::max(letter, percent) + 1;
    }
    if (output.text.size() > kLongestPrinted) return unknown_value(output.taint);
    again = next > first && next < words.size();
  }
  output.taint.nuls = output.taint.nuls || text::contains(output.text, '\0');
  std::ranges::replace(output.text, '\0', '\n');
  return output;
}

std::string single_quoted(std::string_view text) {
  return '\'' + text::replace_all(text, "'", "'\\''") + '\'';
}

}  // namespace effects
