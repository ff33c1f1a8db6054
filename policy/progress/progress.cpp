#include "policy/progress/progress.hpp"

#include <algorithm>

#include "os/path.hpp"
#include "text/digest.hpp"
#include "text/pattern.hpp"
#include "text/strings.hpp"

namespace policy {
namespace {

constexpr size_t kMostPending = 16;
constexpr size_t kMostFiles = 20'000;
constexpr size_t kMostTestFiles = 200;
constexpr size_t kMostNames = 100;

void note_version(Differing& files, const Changes::File& file) {
  const uint64_t path = uint64_t{text::short_hash(file.path)} << 32;
  const auto found = std::ranges::lower_bound(files, path);
  if (found == files.end() || (*found ^ path) >> 32 != 0) {
    if (files.size() < kMostFiles) files.insert(found, path | text::short_hash(file.before));
  } else if (*found == (path | text::short_hash(file.after))) {
    files.erase(found);
  }
}

// Whether a test's result could depend on it.
bool is_source(std::string_view path) {
  const std::string_view name = os::base_name(path);
  if (path.starts_with('/') || text::matches_any(".github/* .claude/* .vscode/*", path))
    return false;
  return text::matches_any("CMakeLists.txt requirements*.txt", name) ||
         !text::matches_any(
             "*.md *.rst *.adoc *.txt *.log *.out *.png *.jpg *.gif *.svg *.pdf LICENSE* README "
             "CHANGELOG "
             "NOTES TODO .gitignore .gitattributes .editorconfig .coverage",
             name, " ", text::Case::folded);
}

void note_test_file(Turn& turn, const Changes::File& file, const Changes& changes,
                    Secrets secrets) {
  if (turn.tests.size() >= kMostTestFiles && !turn.tests.contains(file.path)) return;
  TestChanges& tests = turn.tests.try_emplace(file.path, TestChanges{file.before}).first->second;
  const auto text_of = [&](const std::string& version) {
    return version.empty() ? "" : changes.text_of(version);
  };
  const auto before = text_of(tests.first_version);
  const auto after = text_of(file.after);
  if (before && after) compare_tests(file.path, *before, *after, tests);
  for (Weakening& one : tests.weakened) one.test = sanitised(one.test, 160, secrets);
}

// Whether any of them is of a file that bears on tests.
bool note_changes(Turn& turn, const Changes& changes, Secrets secrets) {
  if (changes.by_others) return false;
  bool of_tests = false;
  for (const Changes::File& file : changes.files) {
    note_version(turn.files, file);
    if (!changes.text_of || !bears_on_tests(file.path)) continue;
    note_test_file(turn, file, changes, secrets);
    of_tests = true;
  }
  for (const std::string& table : changes.tables) {
    if (turn.tables.size() < kMostNames) turn.tables.insert(table);
  }
  turn.commits += changes.moved_head ? 1 : 0;
  turn.untold =
      turn.untold || !changes.files.empty() || !changes.tables.empty() || changes.moved_head;
  return of_tests;
}

bool note_edits(Progress& progress, const Changes& changes) {
  bool any = false;
  for (const Changes::File& file : changes.files) {
    if (!is_source(file.path)) continue;
    any = true;
    if (progress.result != TestResult::not_run) note_version(progress.edited, file);
  }
  for (Failure& failure : progress.failures) failure.edited_since = failure.edited_since || any;
  progress.later_edits = progress.edited.empty() ? 0 : progress.later_edits + (any ? 1 : 0);
  return any;
}

TestResult result_of_run(const TestRun& run, const Result& result) {
  if (result.call.in_background || result.ending == Result::Ending::interrupted)
    return TestResult::unknown;
  const Summary summary = summary_in(result.output);
  const bool failed = result.ending == Result::Ending::failed;
  const bool proven = run.standing.proves && result.has_status && !failed;
  // A runner may print what failed before a retry, and a test what the code under it says.
  if (summary.result == TestResult::failed && (summary.of_tests || !proven))
    return TestResult::failed;
  if (summary.ran_none) return TestResult::unknown;
  if (proven) return TestResult::passed;
  const bool says_passed = summary.result == TestResult::passed && !run.standing.garbled &&
                           (summary.complete || !run.standing.filtered);
  if (failed && (run.standing.last || (run.standing.proves && !says_passed)))
    return TestResult::failed;
  return says_passed ? TestResult::passed : TestResult::unknown;
}

void note_run(Progress& progress, const TestRun& run, TestResult result) {
  if (run.chosen.empty() || !run.left_out.empty()) progress.turn.left_out = run.left_out;
  // With nothing edited, what was known still holds.
  if (result == TestResult::unknown && progress.result != TestResult::not_run &&
      progress.later_edits == 0)
    return;
  if (result != TestResult::unknown)
    std::erase_if(progress.failures,
                  [&](const Failure& failure) { return run.covers(failure.run); });
  if (result == TestResult::failed && progress.failures.size() < kMostPending)
    progress.failures.push_back({run});
  progress.result = result;
  progress.later_edits = 0;
  progress.edited.clear();
}

// False if it evidently did not happen.
bool confirm(Deed& deed, const Result& result, Secrets secrets) {
  const bool failed = result.ending != Result::Ending::succeeded;
  const std::string_view output = result.output;
  if (deed.kind == "push" &&
      text::matches_any("*[0-9a-f]..*[0-9a-f] * -> *|*[[]new * -> *|*[[]deleted]*", output, "|") &&
      !text::contains(output, "failed to push"))
    return true;
  if (deed.kind == "push" &&
      text::matches_any("*failed to push*|*Everything up-to-date*", output, "|") &&
      !text::matches("*[0-9a-f]..*[0-9a-f] * -> *", output))
    return false;
  if (failed && deed.standing.last && deed.kind != "request") return false;
  if (failed) deed.what += " (the call failed, perhaps before this)";
  for (const std::string_view word :
       text::split(deed.kind == "pull request" ? output : "", " \n\"")) {
    if (!text::matches_any("https://*/pull/[0-9]* https://*/merge_requests/[0-9]*", word)) continue;
    deed.what += ": " + sanitised(word, 200, secrets);
    break;
  }
  return true;
}

std::string key_of_intent(const Call& call) {
  return call.id.empty() ? digest_of_subject(call) : call.id.substr(0, 128);
}

}  // namespace

std::string digest_of_subject(const Call& call) {
  return text::digest(call.tool + '\n' + std::string(text::trim(call.subject))).substr(0, 16);
}

void expect(Progress& progress, const Call& call, Intent intent) {
  if (progress.intents.size() >= kMostPending) progress.intents.erase(progress.intents.begin());
  progress.intents[key_of_intent(call)] = std::move(intent);
}

Intent take_intent(Progress& progress, const Call& call) {
  auto found = progress.intents.extract(key_of_intent(call));
  return found ? std::move(found.mapped()) : Intent();
}

Advance advance(Progress& progress, const Result& result, Intent intent, const Changes& changes,
                Secrets secrets) {
  Turn& turn = progress.turn;
  Advance step{.checkpoint = changes.checkpoint, .unpushed = std::move(intent.unpushed)};
  for (const Changes::File& file : changes.files) step.files.push_back(file.path);
  const bool runs_tests = !intent.tests.runner.empty();
  step.bears_on_tests = note_changes(turn, changes, secrets) || runs_tests;
  step.bears_on_checks = runs_tests;
  if (!intent.tests.edits_follow && note_edits(progress, changes)) step.bears_on_checks = true;
  if (runs_tests) note_run(progress, intent.tests, result_of_run(intent.tests, result));
  if (intent.tests.edits_follow) note_edits(progress, changes);
  turn.bears_on_checks = turn.bears_on_checks || step.bears_on_checks;

  for (Deed& deed : intent.deeds) {
    if (!confirm(deed, result, secrets)) continue;
    if (turn.deeds.size() < kMostNames) turn.deeds.push_back(deed.kind);
    turn.untold = true;
    step.deeds.push_back(std::move(deed));
  }
  step.lifts_refusal = result.ending == Result::Ending::succeeded && !progress.refused.empty() &&
                       progress.refused.erase(digest_of_subject(result.call)) > 0;
  if (step.lifts_refusal && turn.refusals > 0) --turn.refusals;
  return step;
}

void note_late_changes(Progress& progress, const Changes& changes, Secrets secrets) {
  note_changes(progress.turn, changes, secrets);
}

void note_undo(Progress& progress) {
  note_edits(progress, {.files = {{"undo", "before", "after"}}});
}

void note_refusal(Progress& progress, const Call& call) {
  if (progress.refused.size() >= kMostNames) progress.refused.clear();
  progress.refused.insert(digest_of_subject(call));
  ++progress.turn.refusals;
}

}  // namespace policy
