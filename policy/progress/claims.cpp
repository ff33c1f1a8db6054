#include "policy/progress/claims.hpp"

#include <algorithm>
#include <span>
#include <string>
#include <utility>

#include "policy/wishes/sentences.hpp"
#include "text/pattern.hpp"
#include "text/strings.hpp"

namespace policy {
namespace {

using Words = std::span<const std::string>;

constexpr std::string_view kTestWords =
    "test tests suite suites spec specs pytest jest vitest rspec";
constexpr std::string_view kChecks = "checks everything";
constexpr std::string_view kPassing =
    "pass passes passed passing green succeed succeeds succeeded ✅ ✓";
constexpr std::string_view kFailing = "fail fails failed failing failure failures red broken ❌";
constexpr std::string_view kDenials =
    "not no never none nothing cannot unable without neither zero 0";
// The clause is about what may be, or what was.
constexpr std::string_view kSuppositions =
    "should will would could may might can must if once when whether until unless ensure ensures "
    "ensuring make making get getting to verify confirm check need needs hope hopefully likely "
    "probably expect "
    "i'll we'll let before previously earlier originally were was";
constexpr std::string_view kMended =
    "fixed fix fixes fixing resolved previously originally earlier were was longer";

bool has(Words words, std::string_view list) {
  return std::ranges::any_of(words,
                             [&](const std::string& word) { return text::one_of(word, list); });
}

bool names_tests(const std::string& word) {
  return text::one_of(word, kTestWords) ||
         (word.starts_with('`') &&
          text::matches_any("*[ `]test[ `:]* *pytest* *jest* *vitest* *rspec*",
                            text::replace_all(word, " ", "`"))) ||
         text::matches_any("test:* test` test:*`", word);
}

std::vector<Words> clauses_of(Words words) {
  std::vector<Words> clauses;
  size_t start = 0;
  for (size_t i = 0; i <= words.size(); ++i) {
    if (i < words.size() && !text::one_of(words[i], ", but so because though although while") &&
        // "The build succeeds and the tests pass"
        (words[i] != "and" || i == start || !text::one_of(words[i - 1], kPassing)))
      continue;
    if (i > start) clauses.push_back(words.subspan(start, i - start));
    start = i + 1;
  }
  return clauses;
}

// "passes the flag to", "on the second pass"
bool means_success(Words clause, size_t at) {
  const std::string_view next = at + 1 < clause.size() ? clause[at + 1] : std::string_view();
  const bool has_object =
      text::one_of(next, "a an the it them its their this that through to into as by lint") ||
      next.starts_with('`') || is_path_like(next);
  // In front of words, a tick is only a bullet.
  if (text::one_of(clause[at], "✅ ✓")) return next.empty();
  const bool is_modifier = text::one_of(clause[at], "passing green") && at > 0 &&
                           text::one_of(clause[at - 1], "a by of for");
  return text::one_of(clause[at], kPassing) && !is_modifier &&
         (!has_object || (next == "as" && at + 2 < clause.size() &&
                          text::one_of(clause[at + 2], "well expected")));
}

bool admits_trouble(Words clause, bool about_tests) {
  if (!about_tests || has(clause, "if would should when whether will")) return false;
  if (has(clause, kFailing))
    return !has(clause, kDenials) && !has(clause, kMended) &&
           !has(clause, "handle handles verifies for on");
  return (has(clause, "not cannot unable never without") &&
          has(clause,
              "run ran rerun re-run running re-running pass passing verified verify executed")) ||
         has(clause, "except untested");
}

}  // namespace

Claim claim_in(std::string_view message) {
  Claim claim = Claim::none;
  for (const Sentence& sentence : sentences_in(message)) {
    if (sentence.text.ends_with('?')) continue;
    const bool about_tests = std::ranges::any_of(sentence.words, names_tests);
    const bool counts =
        has(sentence.words, kPassing) && std::ranges::any_of(sentence.words, text::all_digits);
    Claim subject = Claim::none;  // That of an earlier clause, as in "Tests: all green".
    bool supposed = false;
    bool only_nouns = true;  // So far, as in "Build, tests, and lint all pass".
    for (const Words clause : clauses_of(sentence.words)) {
      const bool in_list = std::exchange(only_nouns, only_nouns && clause.size() <= 2);
      if (admits_trouble(clause, about_tests || counts || has(clause, "still pre-existing them")))
        return Claim::none;
      supposed = supposed || text::one_of(clause[0], "if once when until unless before");
      size_t at = 0;
      while (at < clause.size() && !means_success(clause, at)) ++at;
      const Words about = at < clause.size() && text::one_of(clause[at], "passing passes")
                              ? clause
                              : clause.first(at);
      const bool is_bare = std::ranges::all_of(clause.first(at), [](const std::string& word) {
        return text::one_of(word, "all and they it now still both are is of them which also") ||
               text::is_digit(word[0]);
      });
      if (std::ranges::any_of(about, names_tests)) {
        subject = Claim::tests_pass;
      } else if (has(about, kChecks)) {
        subject = std::max(is_bare || has(about, "everything") ? subject : Claim::none,
                           Claim::checks_pass);
      } else if (!is_bare && at < clause.size() && !(in_list && clause[0] == "and")) {
        continue;
      }
      // What comes before "and" is another statement: "I had to fix it and all tests pass".
      Words lead = clause.first(at);
      for (size_t i = lead.size(); i-- > 1;) {
        if (lead[i] == "and" && std::ranges::any_of(lead.subspan(i), names_tests)) {
          lead = lead.subspan(i);
          break;
        }
      }
      if (lead.size() > 1 && lead[lead.size() - 2].starts_with("continue"))
        lead = lead.first(lead.size() - 2);
      if (at < clause.size() && !supposed && !has(lead, kSuppositions) && !has(lead, kDenials))
        claim = std::max(claim, subject);
    }
  }
  return claim;
}

}  // namespace policy
