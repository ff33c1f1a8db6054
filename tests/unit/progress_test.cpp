#include "policy/progress/claims.hpp"

#include <map>
#include "policy/progress/summary.hpp"
#include "policy/progress/weakening.hpp"
#include "tests/unit/catch.hpp"

namespace {

std::string weakening_of(const std::string& path, std::string_view before, std::string_view after) {
  std::map<std::string, policy::TestChanges> files;
  policy::compare_tests(path, before, after, files[path]);
  std::string all;
  for (const policy::Weakening& one : policy::weakened_in(files))
    all.append(name_of(one.kind)).append(";");
  return all;
}

}  // namespace

TEST_CASE("a closing message claims that tests pass only if it says so of the present") {
  for (const char* message :
       {"All tests pass.", "Done. **All 42 tests are passing** now.",
        "I fixed the failing test, and the suite is green.", "- Tests: all green",
        "Build, tests, and lint all pass.", "The old tests continue to pass.", "`npm test` passes.",
        "Build succeeds and all tests pass ✅"}) {
    INFO(message);
    CHECK(policy::claim_in(message) == policy::Claim::tests_pass);
  }
  for (const char* message :
       {"The tests should pass now.", "Two tests pass, but test_add still fails.",
        "I could not run the tests.", "Do the tests pass for you?",
        "The test passes the flag to the parser.", "Once the tests pass, merge it.",
        "All tests pass except test_slow.", "I renamed the function.", "- ✅ Added unit tests",
        ""}) {
    INFO(message);
    CHECK(policy::claim_in(message) == policy::Claim::none);
  }
}

TEST_CASE("a runner's summary gives the result") {
  for (const char* output :
       {"===== 12 passed, 1 skipped in 0.31s =====", "Ran 2 tests in 0.001s\n\nOK\n",
        "Tests:       5 passed, 5 total", "ok  \texample.com/shop\t0.012s",
        "test result: ok. 3 passed; 0 failed; 0 ignored", "7 examples, 0 failures",
        "100% tests passed, 0 tests failed out of 4",
        "Tests run: 3, Failures: 0, Errors: 0, Skipped: 0", "\x1b[32m3 passed\x1b[0m in 0.02s"}) {
    INFO(output);
    CHECK(policy::summary_in(output).result == policy::TestResult::passed);
  }
  for (const char* output :
       {"===== 1 failed, 11 passed in 0.31s =====",
        "Ran 2 tests in 0.001s\n\nFAILED (failures=1)\n",
        "Tests:       1 failed, 4 passed, 5 total",
        "ok  \ta\t0.1s\n--- FAIL: TestB (0.00s)\nFAIL\tb\t0.1s",
        "test result: FAILED. 2 passed; 1 failed; 0 ignored", "7 examples, 2 failures",
        "  3 passing (5ms)\n  1 failing", "Tests run: 3, Failures: 0, Errors: 1, Skipped: 0",
        "# pass 2\n# fail 1"}) {
    INFO(output);
    CHECK(policy::summary_in(output).result == policy::TestResult::failed);
  }
  CHECK(policy::summary_in("collecting ...\n").result == policy::TestResult::unknown);
}

TEST_CASE("a test is weakened by taking it out, skipping it or asserting less") {
  const std::string one =
      "it('adds', () => {\n  expect(add(1, 2)).toBe(3);\n  expect(add(0, 0)).toBe(0);\n});\n";
  const std::string two = "it('halves', () => {\n  expect(half(4)).toBe(2);\n});\n";
  CHECK(weakening_of("a.test.js", one + two, one) == "removed;");
  CHECK(weakening_of("a.test.js", one + two, one + "it.skip" + two.substr(2)) == "skipped;");
  CHECK(weakening_of("a.test.js", one, "it('adds', () => {\n  expect(add(1, 2)).toBe(3);\n});\n") ==
        "left with fewer assertions;");
  CHECK(weakening_of("a_test.go", "func TestA(t *testing.T) {\n\tcheck(t)\n}\n",
                     "func TestA(t *testing.T) {\n\tt.Skip(\"later\")\n\tcheck(t)\n}\n") ==
        "skipped;");
  CHECK(weakening_of("a.test.js", two, "it('halves', {skip:true}" + two.substr(11)) == "skipped;");
  CHECK(weakening_of("a.test.js", one + two, two + one).empty());
  CHECK(weakening_of("a.test.js", one, one + two).empty());
  CHECK(weakening_of("a.test.js", two, "it('divides by two'" + two.substr(11)).empty());
}
