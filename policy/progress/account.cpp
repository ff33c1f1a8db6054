#include "policy/progress/account.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <set>

#include "text/strings.hpp"

namespace policy {

Checks checks_of(const Progress& progress) {
  if (progress.result == TestResult::not_run) return Checks::none;
  if (progress.later_edits > 0) return Checks::stale;
  if (progress.result == TestResult::unknown) return Checks::none;
  if (progress.result == TestResult::failed) return Checks::failed;
  if (progress.failures.empty()) return Checks::passed;
  return progress.failures.back().edited_since ? Checks::stale : Checks::failed;
}

std::string_view name_of(Checks checks) {
  return std::array{"none", "passed", "failed", "stale"}.at(static_cast<size_t>(checks));
}

std::string checks_in_words(const Progress& progress) {
  if (progress.result == TestResult::not_run) return "No tests ran.";
  const std::string verb = progress.result == TestResult::passed   ? "passed"
                           : progress.result == TestResult::failed ? "failed"
                                                                   : "ran";
  if (progress.later_edits > 0)
    return "Tests last " + verb + " before " +
           text::count_of(static_cast<size_t>(progress.later_edits), "later edit") + '.';
  if (progress.result == TestResult::passed && !progress.failures.empty()) {
    const TestRun& run = progress.failures.back().run;
    return "Some tests passed, but " + run.runner +
           (run.chosen.empty() ? "" : ' ' + run.chosen.front()) +
           (run.folder.empty() ? "" : " in " + run.folder) +
           " failed earlier, and has not been run again.";
  }
  return "Tests " + verb +
         (progress.result == TestResult::unknown ? ", but their result was not shown." : ".");
}

std::vector<Weakening> weakened_in(const Turn& turn) {
  std::vector<Weakening> all = weakened_in(turn.tests);
  if (!turn.left_out.empty()) all.push_back({Weakening::Kind::dropped, "", turn.left_out});
  return all;
}

std::string account_of(const Progress& progress) {
  const Turn& turn = progress.turn;
  std::vector<std::string> changed;
  if (!turn.files.empty()) changed.push_back(text::count_of(turn.files.size(), "file"));
  if (!turn.tables.empty()) changed.push_back(text::count_of(turn.tables.size(), "table"));
  std::vector<std::string> sentences;
  if (!changed.empty()) sentences.push_back(text::join(changed, " and ") + " changed.");
  if (changed.empty() && turn.commits > 0) sentences.emplace_back("Only commits changed.");
  if (sentences.empty() && turn.deeds.empty()) return "";
  if (turn.bears_on_checks) sentences.push_back(checks_in_words(progress));

  std::map<Weakening::Kind, size_t> counts;
  for (const Weakening& one : weakened_in(turn)) ++counts[one.kind];
  for (const auto& [kind, count] : counts)
    sentences.push_back(
        (kind == Weakening::Kind::dropped ? "Tests" : text::count_of(count, "test")) + ' ' +
        std::string(name_of(kind)) + '.');
  std::vector<std::string> deeds;
  for (const std::string& kind : std::set(turn.deeds.begin(), turn.deeds.end())) {
    const auto count = static_cast<size_t>(std::ranges::count(turn.deeds, kind));
    deeds.push_back(text::replace_all(text::count_of(count, kind), "pushs", "pushes"));
  }
  if (!deeds.empty()) sentences.push_back("Cannot be undone: " + text::join(deeds, ", ") + '.');
  return text::join(sentences, " ");
}

bool contradicts(const Progress& progress, Claim claim) {
  return claim != Claim::none && checks_of(progress) != Checks::passed &&
         (claim == Claim::tests_pass || progress.result != TestResult::not_run);
}

}  // namespace policy
