#include "policy/progress/weakening.hpp"

#include <algorithm>
#include <array>
#include <set>

#include "os/path.hpp"
#include "policy/progress/test_source.hpp"
#include "project/work.hpp"
#include "text/digest.hpp"
#include "text/pattern.hpp"
#include "text/strings.hpp"

namespace policy {
namespace {

using Kind = Weakening::Kind;

constexpr size_t kMostPerFile = 200;

constexpr std::string_view kCommandFiles =
    "package.json composer.json deno.json Makefile makefile GNUmakefile justfile Justfile "
    "Taskfile.y*ml "
    "*mise.toml pytest.ini tox.ini setup.cfg pyproject.toml conftest.py noxfile.py jest.config.* "
    "vitest.config.* "
    "playwright.config.* .mocharc* .rspec phpunit.xml* pom.xml build.gradle* .gitlab-ci.yml "
    "*test*.sh";
constexpr std::string_view kRunners =
    "pytest unittest jest vitest mocha rspec phpunit ctest --test testpaths testMatch addopts";
constexpr std::string_view kExcludingOptions =
    "--deselect* --ignore --ignore=* --ignore-glob* not -skip* --skip --skip=* --exclude* "
    "--grep-invert* "
    "--testPathIgnorePatterns* --test-skip-pattern* -DskipTests* true";
constexpr std::string_view kExcludingKeys =
    "testPathIgnorePatterns testIgnore collect_ignore norecursedirs skipTests testFailureIgnore "
    "ignoreFailures";

bool defines_command(std::string_view path) {
  return text::matches_any(kCommandFiles, os::base_name(path)) ||
         path.starts_with(".github/workflows/");
}

// What a file says about which tests are run.
struct Command {
  size_t runs = 0;
  size_t exclusions = 0;  // Of options, and in bytes of the lines that list what is ignored.
  std::set<std::string_view> chosen;
  std::vector<std::string_view> lines;

  Command(std::string_view path, std::string_view source) {
    for (const std::string_view whole : text::split(source, "\r\n")) {
      const std::string_view line = text::trim(whole, " \t,");
      // Not a dependency, such as "jest": "^29".
      if (is_comment(line) ||
          text::matches_any(R"(*": "[\^~0-9]*|*[>~=]=[0-9]*|*install*|[[]*])", line, "|"))
        continue;
      if (text::contains_any(line, kExcludingKeys) ||
          (text::contains(path, "vitest") && line.starts_with("exclude"))) {
        exclusions += line.size();
        lines.push_back(line);
      } else {
        read(line);
      }
    }
  }

  void read(std::string_view line) {
    const auto words = text::split(line, " \t\"'[],&;|");
    const size_t earlier = runs;
    for (size_t i = 0; i < words.size(); ++i) {
      const bool is_task =
          i > 0 && text::matches_any("test test:*", words[i]) &&
          text::one_of(words[i - 1],
                       "go cargo npm pnpm yarn bun deno run make dotnet mix manage.py");
      if (is_task || text::one_of(os::base_name(words[i]), kRunners)) {
        runs += words[i] == "addopts" ? 0 : 1;
        lines.push_back(line);
      } else if (!lines.empty() && lines.back() == line &&
                 text::matches_any(kExcludingOptions, words[i])) {
        ++exclusions;
        ++i;
      } else if (runs > earlier && !words[i].starts_with('-') &&
                 (project::is_test_path(words[i]) || words[i].ends_with("/..."))) {
        chosen.insert(text::trim(words[i], "./*"));
      }
    }
  }

  bool chooses_less_than(const Command& other) const {
    const auto covers = [](const auto& wide, std::string_view path) {
      return wide.empty() ||
             std::ranges::any_of(wide, [&](auto top) { return path.starts_with(top); });
    };
    return runs <= other.runs && !chosen.empty() &&
           std::ranges::all_of(chosen, [&](auto path) { return covers(other.chosen, path); }) &&
           (other.chosen.empty() ||
            !std::ranges::all_of(other.chosen, [&](auto path) { return covers(chosen, path); }));
  }
};

void compare_commands(const std::string& path, std::string_view before, std::string_view after,
                      TestChanges& changes) {
  const Command old(path, before);
  const Command now(path, after);
  if (now.runs >= old.runs && now.exclusions <= old.exclusions &&
      (old.runs == 0 || !now.chooses_less_than(old)))
    return;
  const auto line_only_in = [](const Command& one, const Command& other) {
    const auto found = std::ranges::find_if(
        one.lines, [&](auto line) { return std::ranges::count(other.lines, line) == 0; });
    return found == one.lines.end() ? "" : std::string(*found);
  };
  const std::string added = line_only_in(now, old);
  changes.weakened.push_back(
      {Kind::dropped, path, added.empty() ? "no longer " + line_only_in(old, now) : added});
}

uint32_t hash_of_body(const TestCase& test) {
  std::string body;
  for (const std::string_view line : test.lines) body.append(is_assertion(line) ? line : "");
  return text::short_hash(body.empty() ? test.name : body);
}

// The test that `old` has become: one of its name, or a new one with most of its lines.
const TestCase* successor_of(const TestCase& old, std::vector<const TestCase*>& unmatched,
                             bool by_name) {
  const auto found = std::ranges::find_if(unmatched, [&](const TestCase* test) {
    if (by_name) return test->name == old.name;
    const auto is_telling = [](std::string_view line) { return line.size() > 4; };
    const auto kept = std::ranges::count_if(old.lines, [&](std::string_view line) {
      return is_telling(line) && std::ranges::count(test->lines, line) > 0;
    });
    return 2 * kept > std::ranges::count_if(old.lines, is_telling);
  });
  if (found == unmatched.end()) return nullptr;
  const TestCase* test = *found;
  unmatched.erase(found);
  return test;
}

// An assertion that stands elsewhere in the file now has only moved.
bool has_fewer(const TestCase& old, const TestCase& now,
               const std::multiset<std::string_view>& gained, bool (*counts)(std::string_view)) {
  const auto stayed = [&](std::string_view line) {
    return counts(line) && (!gained.contains(line) || std::ranges::count(now.lines, line) > 0);
  };
  return std::ranges::count_if(now.lines, counts) < std::ranges::count_if(old.lines, stayed);
}

}  // namespace

bool bears_on_tests(std::string_view path) {
  return (project::is_test_path(path) &&
          !text::matches_any("*.json *.snap *.txt *.md *.y*ml *.xml *.html *.*.bak *.*.orig "
                             "*.*.old *.*.off *.*.skip *.*.disabled *~",
                             path)) ||
         path.ends_with(".rs") || defines_command(path);
}

void compare_tests(const std::string& path, std::string_view before, std::string_view after,
                   TestChanges& changes) {
  changes.weakened.clear();
  changes.added.clear();
  if (defines_command(path)) return compare_commands(path, before, after, changes);
  const std::vector<TestCase> olds = tests_in(before);
  const std::vector<TestCase> nows = tests_in(after);
  std::vector<const TestCase*> unmatched;
  std::multiset<std::string_view> gained;  // Lines that the file has at least as often as it had.
  for (const TestCase& test : nows) {
    unmatched.push_back(&test);
    gained.insert(test.lines.begin(), test.lines.end());
  }
  std::multiset<std::string_view> had;
  for (const TestCase& test : olds) had.insert(test.lines.begin(), test.lines.end());
  for (const std::string_view line : had) {
    if (gained.count(line) < had.count(line)) gained.erase(line);
  }
  std::vector<const TestCase*> successors(olds.size());
  for (const bool by_name : {true, false}) {
    for (size_t i = 0; i < olds.size(); ++i) {
      if (successors[i] == nullptr) successors[i] = successor_of(olds[i], unmatched, by_name);
    }
  }
  const auto note = [&](Kind kind, const TestCase& test) {
    if (changes.weakened.size() < kMostPerFile)
      changes.weakened.push_back({kind, path, test.name, hash_of_body(test)});
  };
  for (size_t i = 0; i < olds.size(); ++i) {
    const TestCase& old = olds[i];
    if (successors[i] == nullptr) {
      if (!old.is_group) note(Kind::removed, old);
    } else if (const TestCase& now = *successors[i];
               now.skipped && (!old.skipped || old.conditionally > now.conditionally)) {
      note(Kind::skipped, now);
    } else if (has_fewer(old, now, gained, is_assertion)) {
      note(Kind::fewer_assertions, now);
    } else if (has_fewer(old, now, gained, is_exact_assertion)) {
      note(Kind::looser_assertions, now);
    }
  }
  for (const TestCase* test : unmatched) {
    if (test->skipped && (!test->conditionally || (test->is_group && !olds.empty())))
      note(Kind::skipped, *test);
    if (changes.added.size() < 2 * kMostPerFile)
      changes.added.insert(changes.added.end(),
                           {text::short_hash(test->name), hash_of_body(*test)});
  }
}

std::vector<Weakening> weakened_in(const std::map<std::string, TestChanges>& files) {
  std::vector<Weakening> all;
  for (const auto& [path, changes] : files)
    std::ranges::copy(changes.weakened, std::back_inserter(all));
  if (all.empty()) return all;
  std::set<uint32_t> added;
  for (const auto& [path, changes] : files)
    added.insert(changes.added.begin(), changes.added.end());
  std::erase_if(all, [&](const Weakening& one) {
    return one.kind == Kind::removed &&
           (added.contains(one.body) || added.contains(text::short_hash(one.test)));
  });
  return all;
}

std::string_view name_of(Kind kind) {
  constexpr std::array kNames{"removed", "skipped", "left with fewer assertions",
                              "left with looser assertions", "dropped from the test command"};
  return kNames.at(static_cast<size_t>(kind));
}

}  // namespace policy
