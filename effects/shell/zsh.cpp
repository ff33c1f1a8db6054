#include "effects/shell/zsh.hpp"

#include <algorithm>

#include "os/path.hpp"
#include "text/pattern.hpp"
#include "text/strings.hpp"

namespace effects::zsh {
namespace {

using shell::Part;

bool starts_modifier(std::string_view text) {
  return text.size() > 1 && text[0] == ':' && text::contains("aAcefFghlpPqQrsStuwWx&", text[1]);
}

// In $=name and $~name, bash sees a dollar sign that starts nothing.
bool has_parameter_flag(const Part& part) {
  return part.kind == Part::Kind::literal && part.stray_dollar &&
         text::matches("*$[=~^+][a-zA-Z_=~^]*", part.text);
}

std::string with_modifier(const std::string& path, char modifier) {
  const std::string_view name = os::base_name(path);
  const size_t dot = path.find_last_of("./");
  const bool has_extension = dot != std::string::npos && path[dot] == '.';
  if (modifier == 'h') return os::parent_of(path);
  if (modifier == 't') return std::string(name);
  if (modifier == 'r') return has_extension ? path.substr(0, dot) : path;
  return has_extension ? path.substr(dot + 1) : "";
}

}  // namespace

bool is_unreadable(const shell::Word& word) {
  const auto is_bare = [](const Part& part) {
    return part.kind == Part::Kind::literal && !part.quoted;
  };
  const auto has_bare = [&](std::string_view mark) {
    return std::ranges::any_of(word.parts, [&](const Part& part) {
      return is_bare(part) && text::contains(part.text, mark);
    });
  };
  if (word.parts.empty()) return false;
  const Part& first = word.parts[0];
  const bool names_program = is_bare(first) && (text::matches("=[!=~]*", first.text) ||
                                                (first.text == "=" && word.parts.size() > 1));
  return names_program || std::ranges::count(word.parts, Part::Kind::pattern, &Part::kind) > 0 ||
         std::ranges::any_of(word.parts, has_parameter_flag) ||
         (!word.literal() && has_bare("{") && has_bare(".."));
}

bool is_unreadable(const shell::Redirect& redirect) {
  if (redirect.kind == shell::Redirect::Kind::here_text || redirect.target->parts.empty())
    return false;
  const Part& first = redirect.target->parts[0];
  if (first.kind != Part::Kind::literal || first.quoted) return false;
  if (redirect.kind != shell::Redirect::Kind::read) return first.text.starts_with('!');
  return text::contains(first.text, '-') &&
         first.text.find_first_not_of("0123456789-") == std::string::npos;
}

bool continues_parameter(const Part& parameter, std::string_view after) {
  const bool braced = !parameter.words.empty();
  if (parameter.kind != Part::Kind::parameter || braced || after.empty()) return false;
  return after[0] == '[' || starts_modifier(after) ||
         (text::all_digits(parameter.text) && text::is_digit(after[0]));
}

Value modified(Value value, std::string_view& after) {
  if (!starts_modifier(after)) return unknown_value(value.taint);
  for (; starts_modifier(after); after.remove_prefix(2)) {
    const bool plain = value.known() && !value.text.empty() && !value.text.ends_with('/') &&
                       !text::contains(value.text, "//");
    if (!plain || !text::contains("htre", after[1])) return unknown_value(value.taint);
    value.text = with_modifier(value.text, after[1]);
  }
  return value;
}

}  // namespace effects::zsh
