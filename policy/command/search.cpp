#include "policy/command/search.hpp"

#include <algorithm>

#include "policy/path.hpp"
#include "policy/pattern.hpp"
#include "text/redact.hpp"
#include "text/strings.hpp"

namespace policy {
namespace {

// The folder of which `name` stands for files of any name, as `find` prints them.
std::optional<Value> folder_of_found(const Value& name) {
  const size_t hole = name.text.find(kAnyPath);
  if (hole == std::string::npos || !text::one_of(name.text.substr(hole + 1), "/* /?*"))
    return std::nullopt;
  return name.with_text(name.text.substr(0, hole));
}

bool enters_hidden_files(const Invocation& invocation) {
  if (invocation.program.ends_with("grep")) return invocation.has("-r -R --recursive -d");
  const auto unrestricted = std::ranges::count(invocation.options, "-u", &Option::name);
  return unrestricted > 1 ||
         (invocation.has("--hidden -.") && (unrestricted > 0 || invocation.has("--no-ignore*")));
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
  const auto found_in = folder_of_found(place);
  const Value& folder = found_in ? *found_in : place;
  const bool searches = invocation.does("searches");
  if (call.inspector.remote || !(found_in || (searches && enters_hidden_files(invocation))) ||
      (searches && invocation.surely_has("-l -L -c -q --quiet --files --count-matches")) ||
      !call.is_directory(folder))
    return;
  const bool folded = invocation.has("-i -S --ignore-case --smart-case");
  const std::string real = call.real_path(folder);
  for (const std::string& name : call.workspace().glob(".env*", real)) {
    const std::string path = join_path(real, name);
    const auto stored =
        is_searched(invocation, name) ? call.workspace().contents(path) : std::nullopt;
    if (!stored) continue;
    const auto shown_line = [&](std::string_view line) {
      const auto finds = [&](const Value& pattern) {
        return folded ? could_match(text::lower(pattern.text), text::lower(line))
                      : could_match(pattern.text, line);
      };
      call.workspace().spend();
      return (invocation.has("-v --invert-match --file") || std::ranges::any_of(patterns, finds)) &&
             text::redact(line) != line;
    };
    if (std::ranges::any_of(text::lines(stored->text), shown_line)) call.read({path});
  }
}

}  // namespace policy
