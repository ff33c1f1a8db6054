#include "policy/progress/test_source.hpp"

#include <algorithm>
#include <utility>

#include "text/pattern.hpp"
#include "text/strings.hpp"

namespace policy {
namespace {

constexpr size_t kLongestLine = 500;

constexpr std::string_view kNamedByString =
    "it[ (.]*|test[ (.]*|xit[ (]*|xtest(*|fit[ (]*|scenario *|specify "
    "*|Deno.test*|TEST_CASE(*|@test *|testWidgets(*";
constexpr std::string_view kNamedByFunction =
    "def test*|async def test*|func Test*(*|func test*(*|*function test*(*|*void test*(*";
constexpr std::string_view kAnnotations =
    "#[[]test]*|#[[]*::test*|#[[]rstest*|@Test*|@ParameterizedTest*|[[]Fact*|[[]Theory*|[[]Test]*|["
    "[]TestMethod*|#[[]Test]";
constexpr std::string_view kSkipsNext =
    "@*skip*|@*xfail*|@*expectedFailure*|#[[]ignore*|@Disabled*|@Ignore*|[[]Ignore*|[[]*(Skip*|@"
    "tag :skip*";
constexpr std::string_view kSkipsItself =
    "x*|*.skip[(.]*|*.todo(*|*.skipIf(*|*.fixme(*|*.failing(*|*.fails(*|*skip: "
    "*|*skip:[t\"']*|*todo: true*|*todo:true*|*DISABLED_*";
constexpr std::string_view kSkipsFromInside =
    "except AssertionError:*|*pytest.skip(*|*pytest.xfail(*|*self.skipTest(*|*raise "
    "*SkipTest*|*t.Skip*(*|*this.skip(*|*t.skip(*|"
    "skip|skip [\"']*|skip(*|pending|pending "
    "[\"']*|*markTestSkipped*|*GTEST_SKIP*|SKIP(*|*XCTSkip*";
constexpr std::string_view kSkipsGroup =
    "pytestmark*skip*|pytestmark*xfail*|*describe.skip*|xdescribe*|xcontext*|suite.skip*|"
    "//go:build ignore|*allow_module_level=True*|__test__ = False";
constexpr std::string_view kAssertions =
    "*assert*|*Assert*|*ASSERT*|*expect(*|*expect "
    "{*|*Expect(*|*EXPECT_*|*.should*|*.Should(*|require.*|"
    "*t.Error*|*t.Fatal*|REQUIRE*(*|CHECK*(*|*.raises(*|t.is(*|t.*qual(*|t.true(*|t.throws*|refute*"
    "|self.fail(*";
constexpr std::string_view kAlwaysTrue =
    "assert True*|assert 1|assert 1 == 1|* or "
    "True*|*True(True)*|*True(true)*|expect(true)*|assert!(true)*|"
    "assert*(true);|assert*(true)|import *|from * import *|*= require(*|use *";
constexpr std::string_view kExact =
    "*==*|*qual*|*.toBe(*|*_eq*|*_EQ*|* eq[ (]*|*aises*|*hrow*|*.rejects*|t.is(*|*Same(*|* is "
    "True*|* is False*|"
    "* is None*|*toHaveLength*|*toHaveBeenCalledWith*|*Snapshot*|*.toBeNull*";

bool is(std::string_view line, std::string_view patterns) {
  return text::matches_any(patterns, line, "|");
}

std::string first_string_in(std::string_view line) {
  const size_t start = line.find_first_of("\"'`");
  if (start == std::string_view::npos) return "";
  return std::string(line.substr(start + 1, line.find(line[start], start + 1) - start - 1));
}

std::string function_in(std::string_view line) {
  const auto words = text::split(line.substr(0, line.find('(')));
  return words.empty() ? "" : std::string(words.back());
}

// Empty unless the line begins a test.
std::string name_in(std::string_view line, bool annotated) {
  if (is(line, kNamedByString) &&
      !is(line, "test.describe*|test.step*|test.before*|test.after*|test.use*|* = *[!{]"))
    return first_string_in(line);
  if (is(line, "TEST(*|TEST_[FP](*"))
    return text::replace_all(text::trim(line.substr(line.find('(')), "(){ "), "DISABLED_", "");
  return is(line, kNamedByFunction) || (annotated && text::contains(line, '(')) ? function_in(line)
                                                                                : "";
}

// Trimmed, and without those in block comments and docstrings.
std::vector<std::string_view> code_lines(std::string_view source) {
  std::vector<std::string_view> lines;
  std::string_view awaited;
  for (const std::string_view whole : text::split(text::without_bom(source), "\r\n")) {
    const std::string_view line = text::trim(whole).substr(0, kLongestLine);
    if (!awaited.empty()) {
      if (text::contains(line, awaited)) awaited = {};
    } else if (line.starts_with("/*")) {
      if (!text::contains(line, "*/")) awaited = "*/";
    } else if (const size_t quotes = line.find(R"(""")"); quotes != std::string_view::npos) {
      if (line.rfind(R"(""")") == quotes) awaited = R"(""")";
      if (quotes > 0) lines.push_back(line);
    } else if (!line.empty() && !is_comment(line)) {
      lines.push_back(line);
    }
  }
  return lines;
}

}  // namespace

bool is_comment(std::string_view line) {
  return is(line, "#|#[![]*|//*|;*") && !line.starts_with("//go:build");
}

bool is_assertion(std::string_view line) {
  return is(line, kAssertions) && !is(line, kAlwaysTrue);
}

bool is_exact_assertion(std::string_view line) {
  return is_assertion(line) && is(line, kExact) &&
         !is(line, "*.not.*|*[nN]ot*qual*|*ThanOr*|*erEqual*|*LessEqual*|*!==*");
}

std::vector<TestCase> tests_in(std::string_view source) {
  std::vector<TestCase> tests{{}};  // The first takes what comes before any test.
  bool annotated = false;
  std::string_view skip;
  for (const std::string_view line : code_lines(source)) {
    if (is(line, kSkipsNext)) skip = line;
    if (is(line, kAnnotations)) annotated = true;
    if (is(line, "@*|#[[]*|[[]*]") && !is(line, "@test *|@Test *(*")) continue;
    const auto conditional = [](std::string_view words) {
      return is(words, "*skip[iI]f*|*skipUnless*|*DisabledOn*|*DisabledIf*");
    };
    if (is(line, "it.only*|test.only*|describe.only*|fit[ (]*|fdescribe*"))
      tests.push_back({"all but " + first_string_in(line), true, true});
    if (is(line, kSkipsGroup) || (!skip.empty() && is(line, "class *|* class *"))) {
      const std::string name = is(line, "*describe*|xcontext*") ? first_string_in(line)
                               : skip.empty()                   ? "the whole file"
                                              : function_in(text::trim(line, ":{ "));
      tests.push_back({name, true, true, conditional(skip.empty() ? line : skip)});
      skip = {};
    } else if (std::string name = name_in(line, annotated); !name.empty()) {
      tests.push_back({std::move(name), false, !skip.empty() || is(line, kSkipsItself),
                       conditional(skip.empty() ? line : skip)});
      if (is_assertion(line.substr(std::min(line.find_first_of("{:,"), line.size()))))
        tests.back().lines.push_back(line);
      annotated = false;
      skip = {};
    } else {
      TestCase& test = tests.back();
      if (!test.skipped &&
          (is(line, kSkipsFromInside) || (test.lines.empty() && is(line, "return|return;")))) {
        test.skipped = true;
        test.conditionally =
            line.starts_with("if ") || (!test.lines.empty() && is(test.lines.back(), "if *"));
      }
      test.lines.push_back(line);
    }
  }
  tests.erase(tests.begin());
  return tests;
}

}  // namespace policy
