#include "policy/command/search.hpp"

#include <algorithm>

#include "policy/path.hpp"
#include "policy/pattern.hpp"
#include "text/redact.hpp"
#include "text/strings.hpp"

namespace policy {
namespace {

bool enters_hidden_files(const Invocation& invocation) {
  if (invocation.program == "diff") return invocation.has("-r --recursive");
  if (!invocation.does("searches")) return false;
  if (invocation.program.ends_with("grep")) return invocation.has("-r -R --recursive -d");
  const auto unrestricted = std::ranges::count(invocation.options, "-u", &Option::name);
  return unrestricted > 1 ||
         (invocation.has("--hidden -.") && (unrestricted > 0 || invocation.has("--no-ignore*")));
}

bool prints_no_lines(const Invocation& invocation) {
  if (invocation.program == "diff") return invocation.surely_has("-q --brief");
  return invocation.does("searches") &&
         invocation.surely_has("-l -L -c -q --quiet --files --count-matches");
}

bool is_searched(const Invocation& invocation, std::string_view name) {
  const auto names = [&](const Value& pattern) { return matches(pattern.text, name); };
  const Values included = invocation.values_of("--include");
  return !invocation.has("--type") && (included.empty() || std::ranges::any_of(included, names)) &&
         std::ranges::none_of(invocation.values_of("--exclude"), names);
}

// A line matches only if it has the longest plain word of one of the pattern's alternatives.
bool could_match(std::string_view pattern, std::string_view line) {
  const std::string plain_bars = text::replace_all(pattern, "\\|", "|");
  return std::ranges::any_of(text::split(plain_bars, "|\n"),
                             [&](std::string_view alternative) {
                               std::string_view longest;
                               size_t start = 0;
                               for (size_t i = 0; i <= alternative.size(); ++i) {
                                 const char c = i < alternative.size() ? alternative[i] : ' ';
                                 if (text::is_word(c)) continue;
                                 if (i > start && i - start > longest.size())
                                   longest = alternative.substr(start, i - start);
                                 if (c == '[')
                                   i = std::min(alternative.find(']', i), alternative.size());
                                 if (c == '\\') ++i;
                                 start = i + 1;
                               }
                               const bool literal = alternative.find_first_of(".[\\*+?^$({") ==
                                                    std::string_view::npos;
                               return text::contains(line, literal ? alternative : longest);
                             }) ||
         pattern.empty();
}

}  // namespace

void read_searched_secrets(Call& call, const Value& place, const Values& patterns) {
  const Invocation& invocation = call.invocation;
  const size_t hole = place.text.find(kAnyPath);
  const bool listed = hole != std::string::npos && place.taint.hidden;
  if (call.inspector.remote || (!listed && !enters_hidden_files(invocation))) return;
  const std::string folder = call.real_path({place.text.substr(0, hole)});
  const std::string kind =
      listed && hole + 2 < place.text.size() ? place.text.substr(hole + 2) : "*";
  const bool folded = invocation.has("-i -S --ignore-case --smart-case");
  const auto is_found = [&](std::string_view line) {
    call.workspace().spend();
    return invocation.has("-v --invert-match --file -L --files") ||
           std::ranges::any_of(patterns, [&](const Value& pattern) {
             return folded ? could_match(text::lower(pattern.text), text::lower(line))
                           : could_match(pattern.text, line);
           });
  };
  if (!call.workspace().is_directory(folder)) return;
  for (const std::string& name : call.workspace().glob(".env*", folder)) {
    if (!is_searched(invocation, name) || !matches(kind, name, Case::folded)) continue;
    const std::string path = join_path(folder, name);
    const Value stored = call.workspace().contents(path).value_or(Value());
    for (const std::string_view line : text::lines(stored.text)) {
      if (!is_found(line)) continue;
      if (prints_no_lines(invocation)) {
        call.taint.hidden = true;
      } else if (text::redact(line) != line) {
        call.read({path});
        break;
      }
    }
  }
}

}  // namespace policy
