#include "policy/progress/summary.hpp"

#include <algorithm>
#include <array>
#include <string>

#include "text/pattern.hpp"
#include "text/strings.hpp"

namespace policy {
namespace {

constexpr size_t kBytesRead = 200'000;  // From the end.
constexpr size_t kLongestSummary = 300;

constexpr std::string_view kCountsPassing = "passed passing pass succeeded successes";
constexpr std::string_view kCountsFailing =
    "failed failing fail failure failures error errors errored";
constexpr std::string_view kTotals = "test tests example examples runs specs cases scenarios";
constexpr std::string_view kAlsoInSummary =
    "skipped skip skips pending todo ignored measured filtered out deselected xfailed xpassed "
    "warning warnings total assertion assertions doctest doctests suites files result ok in of s "
    "ms m "
    "sec seconds finished info run ran executed with unexpected flaky subtests rerun cancelled "
    "excluded summary and";

// Whole lines, for runners that print no count.
constexpr std::string_view kTestsFailed =
    "FAIL\t*|--- FAIL: *|FAILED (*=*)|FAILED *::*|ERROR *::*|FAILURES!|ERRORS!|not ok [0-9]*|"
    "FAIL *.test.*|FAIL *.spec.*|*Some tests failed.|\\[  FAILED  ]*|test result: FAILED*";
constexpr std::string_view kRunFailed =
    "FAIL|FAIL *|BUILD FAILED*|*] BUILD FAILURE|make*: \\*\\*\\* *|npm ERR! *|npm error "
    "*|*ELIFECYCLE*|"
    "error: could not compile*|error: test failed*|error Command failed*|*Interrupted: *error*|"
    "*Required test coverage*not reached*|error: Recipe * failed*|*] ERROR task failed*";
constexpr std::string_view kPartPassed = "ok  \t*|test result: ok*";
constexpr std::string_view kAllPassed = "OK ([0-9]* test*|*All tests passed*|\\[  PASSED  ]*";
constexpr std::string_view kRunPassed = "OK|OK (*=*)|PASS|BUILD SUCCESSFUL*|*] BUILD SUCCESS";
constexpr std::string_view kRanNone =
    "*no tests ran*|Ran 0 tests*|NO TESTS RAN*|No tests found*|No test files found*|"
    "*[[]no tests to run]|*[[]no test files]|*No tests were found*";

std::string without_colours(std::string_view line) {
  std::string plain;
  for (size_t i = 0; i < line.size(); ++i) {
    if (line[i] != '\x1b') plain += line[i];
    if (line[i] == '\x1b')
      while (i < line.size() && !text::is_alpha(line[i])) ++i;
  }
  return plain;
}

struct Counts {
  bool passed = false;
  bool failed = false;
  bool total = false;
  bool judges = false;  // It has a count of failures, if only of none.
  bool of_tests = false;

  void add(std::string_view word, std::string_view number) {
    const bool some = number.find_first_not_of('0') != std::string_view::npos;
    passed = passed || (some && text::one_of(word, kCountsPassing));
    failed = failed || (some && text::one_of(word, kCountsFailing));
    total = total || (some && text::one_of(word, kTotals));
    judges = judges || text::one_of(word, kCountsFailing);
    of_tests = of_tests || !text::one_of(word, "error errors errored succeeded");
  }
};

// A summary is a line made of counts: "2 failed, 5 passed in 0.3s", "Tests run: 7, Failures: 2".
Counts counts_in(std::string_view line) {
  std::string words;
  for (const char c : line.substr(0, line.find("Duration"))) {
    const bool joins = !words.empty() && text::is_digit(words.back()) == text::is_digit(c);
    if (!joins || !text::is_alnum(c)) words += ' ';
    if (text::is_alnum(c)) words += text::to_lower(c);
  }
  const auto pieces = text::split(words);
  const auto is_counted = [](std::string_view word) {
    return std::ranges::any_of(std::array{kCountsPassing, kCountsFailing, kTotals},
                               [&](auto list) { return text::one_of(word, list); });
  };
  if (!std::ranges::all_of(pieces, [&](std::string_view word) {
        return text::all_digits(word) || is_counted(word) || text::one_of(word, kAlsoInSummary);
      }))
    return {};
  const bool names_first = text::matches_any(
      "*Failures: [0-9]*|*Failed: *[0-9],*|*Passed: *[0-9],*|[!0-9]* pass [0-9]*|[!0-9]* fail "
      "[0-9]*",
      line, "|");
  Counts counts;
  for (size_t i = 1; i < pieces.size(); ++i) {
    const std::string_view number = pieces[names_first ? i : i - 1];
    std::string_view word = pieces[names_first ? i - 1 : i];
    if (!text::all_digits(number)) continue;
    if (word == "run") word = "runs";
    // "2 tests failed"
    if (!names_first && text::one_of(word, "test tests") && i + 1 < pieces.size() &&
        is_counted(pieces[i + 1]))
      word = pieces[i + 1];
    if (is_counted(word)) counts.add(word, number);
  }
  return counts;
}

// Without the name that turbo, pnpm or compose puts before each line of a package's output.
std::string_view without_label(std::string_view line) {
  for (const std::string_view end : {":test: ", " test: ", " | "}) {
    const size_t at = line.find(end);
    if (at != std::string_view::npos && at > 0 && text::split(line.substr(0, at)).size() == 1 &&
        line.substr(0, at) != "ok")
      return text::trim(line.substr(at + end.size()));
  }
  return line;
}

}  // namespace

Summary summary_in(std::string_view output) {
  Summary summary;
  bool passed = false;
  bool failed = false;
  for (const std::string_view raw :
       text::split(output.substr(output.size() - std::min(output.size(), kBytesRead)), "\r\n")) {
    if (raw.size() > kLongestSummary) continue;
    const std::string plain = without_colours(raw);
    std::string_view line = without_label(text::trim(plain));
    if (line.starts_with("Output: ")) line.remove_prefix(8);
    const auto is = [&](std::string_view patterns) {
      return text::matches_any(patterns, line, "|");
    };
    if (is(kRanNone)) {
      summary.ran_none = true;
      continue;
    }
    const Counts counts = counts_in(line);
    const bool passes = counts.passed || (counts.total && counts.judges) || is(kAllPassed);
    // A test that is expected to fail says so: "not ok 3 # TODO".
    const bool fails = counts.failed || (is(kTestsFailed) && !is("*# TODO*|*# SKIP*"));
    summary.of_tests = summary.of_tests || passes || is(kPartPassed) ||
                       is("Ran [0-9]* test* in *s") ||
                       (fails && (counts.of_tests || !counts.failed));
    summary.complete =
        summary.complete || ((passes || is("OK|OK (*=*)|*BUILD SUCCESS*")) && !is(kPartPassed));
    passed = passed || passes || (is(kPartPassed) && !is("*ok. 0 passed*")) || is(kRunPassed);
    failed = failed || fails || is(kRunFailed);
    if (passes || is(kPartPassed)) summary.ran_none = false;
  }
  // Older versions of unittest say "Ran 0 tests", and then "OK".
  summary.ran_none = summary.ran_none && (!passed || !summary.of_tests);
  if (passed && !summary.ran_none) summary.result = TestResult::passed;
  if (failed) summary.result = TestResult::failed;
  return summary;
}

}  // namespace policy
