#include "effects/programs/search.hpp"

#include <algorithm>

#include "os/path.hpp"
#include "project/repository.hpp"
#include "project/work.hpp"
#include "text/pattern.hpp"
#include "text/redact.hpp"
#include "text/strings.hpp"

namespace effects {
namespace {

bool enters_hidden_files(const Invocation& invocation) {
  if (invocation.program == "diff") return invocation.has("-r --recursive");
  if (!invocation.does(Trait::searches)) return false;
  if (invocation.program == "ack") return true;
  if (invocation.program.ends_with("grep")) return invocation.has("-r -R --recursive -d");
  const auto unrestricted = std::ranges::count(invocation.options, "-u", &Option::name);
  return unrestricted > 1 ||
         (invocation.has("--hidden -.") && (unrestricted > 0 || invocation.has("--no-ignore*")));
}

bool prints_no_lines(const Invocation& invocation) {
  if (invocation.program == "diff") return invocation.surely_has("-q --brief");
  return invocation.does(Trait::searches) &&
         invocation.surely_has("-l -L -c -q --quiet --files --count-matches");
}

bool is_searched(const Invocation& invocation, std::string_view name) {
  const auto names = [&](const Value& pattern) { return text::matches(pattern.text, name); };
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

// Any other pattern could be used to guess a value piece by piece.
bool is_variable_name(std::string_view pattern) {
  const std::string_view name = text::trim(pattern, "^=");
  return (pattern.starts_with('^') || pattern.ends_with('=') || text::contains(name, "_")) &&
         text::matches("[A-Z^]*", pattern) && std::ranges::all_of(name, [](char c) {
           return text::is_upper(c) || text::is_digit(c) || c == '_';
         });
}

bool is_ignored(Facts& facts, const std::string& path) {
  const std::string repository = project::work_tree_of(facts, path);
  const auto changes = repository.empty() ? std::nullopt : facts.changes(repository, path);
  return changes && std::ranges::any_of(*changes, [&](const Change& change) {
           return change.kind == Change::Kind::ignored && os::is_within(path, change.path);
         });
}

}  // namespace

bool may_hold_secrets(std::string_view name) {
  return name.size() >= 4 &&
         text::contains_any(name,
                            ".env secret credential .pem .key rc .tf token.json id_ .vars "
                            "kubeconfig .my.cnf .htpasswd ccount wp-config .p8 local.settings");
}

bool is_private_file(Forecast& forecast, const std::string& path) {
  return forecast.known.is_private(forecast.layout, {{path, path}, forecast.layout.zone_of(path)});
}

// Nearest first and without git. The search that this is done for lists the same folders.
std::vector<std::string> secret_files_below(Forecast& forecast, const std::string& top,
                                            const Values& excluded, bool with_hidden) {
  constexpr size_t kMostEntries = 100'000;
  std::vector<std::string> files;
  std::vector<std::string> folders{top};
  size_t entries = 0;
  for (size_t next = 0; next < folders.size() && entries < kMostEntries; ++next) {
    const auto names =
        forecast.facts.children(folders[next]).value_or(std::vector<std::string>{".env"});
    entries += names.size();
    for (const std::string& name : names) {
      if (!with_hidden && name.starts_with('.')) continue;
      const bool may_be_secret = may_hold_secrets(name);
      const std::string path = os::join_path(folders[next], name);
      const auto excludes = [&](const Value& pattern) { return text::matches(pattern.text, name); };
      if (forecast.facts.entry(path).kind != Entry::Kind::directory) {
        if (may_be_secret &&
            (name.starts_with(".env") || name == ".npmrc" || is_private_file(forecast, path)))
          files.push_back(path);
      } else if (!text::one_of(name, ".git venv target vendor") && !project::is_regenerable(name) &&
                 std::ranges::none_of(excluded, excludes)) {
        folders.push_back(path);
      }
    }
  }
  return files;
}

std::vector<std::string> secret_files_near(ProgramCall& call, const std::string& top) {
  return secret_files_below(call.forecast, top, call.invocation.values_of("--exclude-dir"));
}

void read_sought_secrets(Forecast& forecast, const std::string& folder,
                         const std::string& pattern) {
  for (const std::string& path : secret_files_below(forecast, folder, {})) {
    const std::string stored = forecast.facts.contents(path).value_or("");
    const auto is_shown = [&](std::string_view line) {
      return could_match(text::lower(pattern), text::lower(line)) && text::redact(line) != line;
    };
    if (std::ranges::any_of(text::lines(stored), is_shown) && !is_ignored(forecast.facts, path))
      FileSteps(forecast).read({path});
  }
}

bool could_find(const Invocation& search, const Values& patterns, std::string_view line) {
  const bool folded = search.has("-i -S --ignore-case --smart-case");
  return search.has("-v --invert-match --file -L --files") ||
         std::ranges::any_of(patterns, [&](const Value& pattern) {
           return folded ? could_match(text::lower(pattern.text), text::lower(line))
                         : could_match(pattern.text, line);
         });
}

bool prints_only_names(ProgramCall& call, const Value& file) {
  const Invocation& invocation = call.invocation;
  const auto is_only = [](const Values& values, std::string_view text) {
    return values.size() == 1 && values[0].text == text;
  };
  const bool cuts = invocation.program == "cut" && invocation.options.size() == 2 &&
                    (is_only(invocation.values_of("-d"), "=") ||
                     std::ranges::count(call.words, "-d=", &Value::text) > 0) &&
                    is_only(invocation.values_of("-f"), "1");
  const std::string script =
      invocation.program == "sed" && invocation.options.empty() ? invocation.operands[0].text : "";
  const bool masks =
      text::matches("s/=.\\*/*/", script) && script.find_first_of("/&\\\n", 6) == script.size() - 1;
  const bool looks_up = invocation.program == "grep" && prints_no_lines(invocation) &&
                        !invocation.has("--regexp --file -i -y --ignore-case") &&
                        !invocation.operands.empty() &&
                        is_variable_name(invocation.operands[0].text);
  const std::string path = cuts || masks || looks_up ? call.real_path(file) : "";
  if (!os::base_name(path).starts_with(".env") || !call.in_project(file)) return false;

  // A line without a name is printed whole.
  const auto stored = call.files().contents(path);
  return stored && stored->known() &&
         std::ranges::all_of(text::lines(stored->text), [](std::string_view line) {
           const std::string_view shown = text::trim(line.substr(0, line.find('=')));
           return (shown.empty() || shown[0] == '#' ||
                   (text::contains(line, '=') && shown.size() < 60)) &&
                  text::redact(shown) == shown && std::ranges::count(line, '"') % 2 == 0 &&
                  (shown.starts_with('#') || std::ranges::count(line, '\'') % 2 == 0);
         });
}

void read_searched_secrets(ProgramCall& call, const Value& place, const Values& patterns) {
  const Invocation& invocation = call.invocation;
  const size_t hole = place.text.find(kAnyPath);
  const bool listed = hole != std::string::npos && place.taint.hidden;
  const bool sees_all = listed || enters_hidden_files(invocation);
  // These leave out what git ignores.
  if (call.plan().remote() || (!sees_all && !text::one_of(invocation.program, "rg ag"))) return;
  const std::string folder = call.real_path({place.text.substr(0, hole)});
  const std::string kind =
      listed && hole + 2 < place.text.size() ? place.text.substr(hole + 2) : "*";
  if (!call.files().is_directory(folder)) return;
  std::vector<std::string> files =
      secret_files_below(call.forecast, folder, invocation.values_of("--exclude-dir"),
                         sees_all || invocation.has("--hidden -."));
  for (const auto& [path, written] : call.files().all_written()) {
    if (sees_all && written.fresh && os::base_name(path).starts_with(".env") &&
        os::is_within(path, folder))
      files.push_back(path);
  }
  for (const std::string& path : files) {
    const std::string_view name = os::base_name(path);
    if (!is_searched(invocation, name) || !text::matches(kind, name, text::Case::folded)) continue;
    const Value stored = call.files().contents(path).value_or(Value());
    for (const std::string_view line : text::lines(stored.text)) {
      call.spend();
      if (!could_find(invocation, patterns, line)) continue;
      if (prints_no_lines(invocation)) {
        call.taint.hidden = true;
      } else if (text::redact(line) != line) {
        if (sees_all || invocation.has("-u --no-ignore*") || !is_ignored(call.facts(), path))
          call.read({path});
        break;
      }
    }
  }
}

}  // namespace effects
