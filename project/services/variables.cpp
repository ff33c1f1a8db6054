#include "project/services/variables.hpp"

#include <algorithm>

#include "os/path.hpp"
#include "text/pattern.hpp"
#include "text/strings.hpp"

namespace project {
namespace {

constexpr int kDeepestExpansion = 8;
constexpr int kMostExpansions = 20'000;
constexpr size_t kLongestValue = 4096;
constexpr char kLiteralDollar = '\x04';  // One between single quotes, which is not expanded.

// The value of `name="…"` in an XML tag.
std::string attribute_of(std::string_view tag, const std::string& name) {
  const size_t at = tag.find(name + '=');
  if (at == std::string_view::npos || at + name.size() + 2 > tag.size()) return "";
  tag.remove_prefix(at + name.size() + 1);
  return std::string(tag.substr(1, tag.find(tag[0], 1) - 1));
}

}  // namespace

std::vector<std::pair<std::string, std::string>> assignments_in_dotenv(std::string_view source) {
  std::vector<std::pair<std::string, std::string>> found;
  for (source = text::without_bom(source); !source.empty();) {
    const size_t end = std::min(source.find('\n'), source.size());
    std::string_view line = text::trim(source.substr(0, end));
    if (line.starts_with("export ")) line = text::trim(line.substr(7));
    const size_t sign = line.find_first_of("=:");
    const std::string_view name = text::trim(line.substr(0, sign), " \t?+");
    std::string_view rest =
        sign == std::string_view::npos ? "" : text::trim(line.substr(sign + 1), " \t=");
    size_t next = end;
    std::string value;
    if (!rest.empty() && text::contains("\"'`", rest[0]) && !line.starts_with('#')) {
      // A quoted value may go on over several lines.
      const auto open = static_cast<size_t>(rest.data() - source.data());
      size_t close = open;
      while ((close = source.find(rest[0], close + 1)) != std::string_view::npos &&
             source[close - 1] == '\\') {
      }
      if (close == std::string_view::npos) close = end;
      value = source.substr(open + 1, close - open - 1);
      if (rest[0] == '\'') std::ranges::replace(value, '$', kLiteralDollar);
      next = std::min(source.find('\n', close), source.size());
    } else if (sign != std::string_view::npos) {
      rest = line.substr(sign + 1);
      if (line[sign] == ':' && rest.starts_with('=')) rest.remove_prefix(1);
      value = text::trim(rest.substr(0, std::min(rest.find(" #"), rest.find("\t#"))));
    }
    if (sign != std::string_view::npos && !name.empty() && std::ranges::all_of(name, text::is_word))
      found.emplace_back(name, std::move(value));
    source.remove_prefix(std::min(next + 1, source.size()));
  }
  return found;
}

Variables::Variables(Disk& disk, const Run& run) : disk_(disk), run_(run) {
  for (const auto& [name, value] : run.exported) forced_[name] = {value, "the command line"};
  if (run.tests) add_test_overrides();
  for (const char* name : {"RAILS_ENV", "APP_ENV", "MIX_ENV", "FLASK_ENV", "NODE_ENV"}) {
    if (mode_.empty() && (forced_.contains(name) || !run.tests)) mode_ = value(name);
  }
  for (size_t i = 0; i < run.words.size(); ++i) {
    const std::string& word = run.words[i];
    const std::string after = word.substr(word.starts_with('-') ? word.find('=') + 1 : 0);
    if (text::matches_any("--env=* --environment=* --mode=*", word) &&
        !text::contains_any(after, ". ="))
      mode_ = after;
    if (i > 0 && text::one_of(run.words[i - 1], "-e --env --environment --mode") &&
        text::one_of(word, "production staging test"))
      mode_ = word;
    // As in `node --env-file=.env.production` and `dotenv -e .env.test -- jest`.
    if (text::matches_any(".env.* *.env", os::base_name(after))) add_dotenv(after);
  }
  if (mode_.empty()) mode_ = run.tests ? "test" : "development";
  add_dotenv(".env." + mode_ + ".local");
  if (mode_ == "test") add_dotenv(".env.testing");
  // Some frameworks skip .env.local in a test, so a test's own file comes before it.
  for (const std::string& name : mode_ == "test"
                                     ? std::vector<std::string>{".env.test", ".env.local"}
                                     : std::vector<std::string>{".env.local", ".env." + mode_})
    add_dotenv(name);
  add_dotenv(".env");
  add_dotenv("prisma/.env");
}

void Variables::add_dotenv(const std::string& name) {
  const auto file = nearest(name);
  if (!file) return;
  // Within one file the last assignment counts.
  const auto assignments = assignments_in_dotenv(file->text);
  for (auto one = assignments.rbegin(); one != assignments.rend(); ++one)
    loaded_.try_emplace(one->first, Found{one->second, file->name});
}

// What a test suite sets for itself, in the places where its runner looks.
void Variables::add_test_overrides() {
  for (const char* name :
       {"phpunit.xml", "phpunit.xml.dist", "pytest.ini", "pyproject.toml", "setup.cfg", "tox.ini",
        "conftest.py", "tests/conftest.py", "jest.setup.js", "jest.setup.ts", "vitest.config.ts",
        "vitest.config.js", "vitest.setup.ts"}) {
    const auto file = nearest(name);
    bool in_pytest = false;
    bool in_comment = false;
    const std::string source = file ? text::replace_all(file->text, "><", ">\n<") : "";
    for (const std::string_view whole : text::lines(source)) {
      const std::string_view line = text::trim(whole);
      if (line.starts_with('[')) in_pytest = text::contains(line, "pytest");
      const bool skipped =
          in_comment || text::contains(line, "<!--") || text::matches_any("#* //* ;*", line);
      in_comment = (in_comment || text::contains(line, "<!--")) && !text::contains(line, "-->");
      if (skipped) continue;
      if (text::matches_any("<env?* <server?*", line)) {
        (text::contains(line, "force=\"true\"") || line[1] == 's' ? forced_ : loaded_)
            .try_emplace(attribute_of(line, "name"),
                         Found{attribute_of(line, "value"), file->name});
        continue;
      }
      // NAME=value for pytest-env, os.environ["NAME"] = "value", process.env.NAME = "value", NAME:
      // "value".
      const size_t sign =
          line.find_first_of("=:", line.starts_with("env") ? line.find('=') + 1 : 0);
      const bool assigns = in_pytest || text::matches_any("os.environ[[]* process.env*", line) ||
                           file->name.find("vitest.config") != std::string::npos;
      if (!assigns || sign == std::string_view::npos) continue;
      const auto names = text::split(line.substr(0, sign), " \t.[]{}\"'=");
      const std::string_view given = text::trim(line.substr(sign + 1), " \t\"'`,;]}");
      if (!names.empty() && text::matches("[A-Z]*_*", names.back()) &&
          !text::contains_any(given, "( process.env environ"))
        forced_.try_emplace(std::string(names.back()), Found{std::string(given), file->name});
    }
  }
}

std::optional<Variables::File> Variables::nearest(const std::string& name) const {
  for (const std::string_view folder : os::and_above(run_.folder)) {
    const std::string path = os::normal_path(folder, name);
    if (auto source = disk_.contents(path))
      return File{path, std::string(os::seen_from(run_.top, path)), text::as_typed(*source)};
    if (folder == run_.top || !os::is_within(folder, run_.top)) break;
  }
  return std::nullopt;
}

std::optional<Variables::Found> Variables::find(const std::string& name) const {
  if (const auto found = forced_.find(name); found != forced_.end())
    return Found{expanded(found->second.value), found->second.place};
  if (std::string inherited = disk_.variable(name); !inherited.empty())
    return Found{std::move(inherited), "your environment"};
  const auto found = loaded_.find(name);
  if (found == loaded_.end()) return std::nullopt;
  return Found{expanded(found->second.value), found->second.place};
}

std::string Variables::value(const std::string& name, const std::string& otherwise) const {
  const auto found = find(name);
  return found && !found->value.empty() ? found->value : otherwise;
}

std::set<std::string> Variables::names() const {
  std::set<std::string> all;
  for (const auto* variables : {&forced_, &loaded_}) {
    for (const auto& [name, found] : *variables) all.insert(name);
  }
  return all;
}

std::string Variables::expanded(std::string_view text, int depth) const {
  std::string result;
  for (size_t at = 0; at < text.size() && result.size() < kLongestValue; ++at) {
    const bool braced = text.substr(at, 2) == "${";
    const size_t start = at + (braced ? 2 : 1);
    size_t end = start;
    while (end < text.size() && text::is_word(text[end])) ++end;
    const std::string name(text[at] == '$' ? text.substr(start, end - start) : "");
    const size_t close = braced ? text.find('}', end) : end - 1;
    // Without the limit, values that name each other could multiply their text without end.
    if (name.empty() || close == std::string_view::npos || ++expansions_ > kMostExpansions) {
      result += text[at] == kLiteralDollar ? '$' : text[at];
      continue;
    }
    const auto own = forced_.find(name);
    const auto loaded = loaded_.find(name);
    std::string value = own != forced_.end() ? own->second.value : disk_.variable(name);
    if (value.empty() && loaded != loaded_.end()) value = loaded->second.value;
    if (value.empty() && braced) value = text::trim(text.substr(end, close - end), ":-");
    // Many loaders leave a bare $word alone, as in a password.
    result += value.empty() && !braced    ? '$' + name
              : depth < kDeepestExpansion ? expanded(value, depth + 1)
                                          : "";
    at = close;
  }
  return result;
}

}  // namespace project
