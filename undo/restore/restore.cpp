#include "undo/restore/restore.hpp"

#include <fcntl.h>

#include <algorithm>
#include <map>
#include <set>
#include <stdexcept>
#include <tuple>

#include "os/file.hpp"
#include "os/git.hpp"
#include "text/strings.hpp"
#include "undo/calls/changes.hpp"
#include "undo/databases/watch.hpp"
#include "undo/restore/databases.hpp"
#include "undo/restore/files.hpp"
#include "undo/restore/recovery.hpp"
#include "undo/restore/refs.hpp"
#include "undo/store/format.hpp"
#include "undo/store/objects.hpp"

namespace undo {
namespace {

constexpr int kMostRounds = 64;  // Each one opens a level of folders that had lost their modes.
constexpr int kMostTries = 4;
constexpr int64_t kLargestDiff = kMegabyte;

bool writes_content(const Step& step) {
  return step.wanted.has_content() && step.moved_to.empty() &&
         !has_same_content(step.now, step.wanted);
}

bool replaces_content(const Step& step) {
  return step.now.has_content() && !has_same_content(step.now, step.wanted);
}

std::string hunks_between(Store& store, std::string_view from, std::string_view to) {
  const std::string folder = store.scratch_folder();
  if (!os::replace_file(folder + "/from", from) || !os::replace_file(folder + "/to", to)) return "";
  // Git exits with 1 when files differ, so its output is taken from a file.
  os::Git(store.project(), {"-C", folder, "--git-dir=/nonexistent"},
          os::Clock::now() + store.settings().budget)
      .run({"diff", "--no-index", "--no-color", "--no-ext-diff", "--output=diff", "from", "to"});
  const std::string diff = os::read_file(folder + "/diff", SIZE_MAX / 2).value_or("");
  const size_t start = diff.find("\n@@");
  return start == std::string::npos ? "" : diff.substr(start + 1);
}

class Restoration {
 public:
  Restoration(Store& store, std::span<const Record> records, const Choice& choice,
              const std::string& text)
      : store_(store),
        record_{.project = records.front().project,
                .tool = "undo",
                .text = text,
                .started = time_now(),
                .finished = true,
                .by_undo = true} {
    for (const Record& record : choice.only.empty() && !choice.in_part ? records : records.first(0))
      record_.reverses.push_back(record.number);
  }

  // Whether anything was changed.
  bool restore_paths(Reversal& reversal) {
    result.left = std::move(reversal.left);
    std::vector<Step>& steps = reversal.steps;
    std::erase_if(steps, [&](Step& step) { return !save_present(step); });
    std::set<Id> ids;
    for (const Step& step : steps) {
      if (writes_content(step)) ids.insert(step.wanted.id);
      add_to_record(step);
    }
    if (!steps.empty() && !write_record()) {
      // Even so, what is missing can come back, since that replaces nothing.
      const std::string reason = "what is there now cannot be saved: " + os::last_error();
      std::erase_if(steps,
                    [&](const Step& step) { return step.now.exists() && !leave(step, reason); });
    }
    recovery_.gather(std::move(ids), reversal.lenders);
    std::ranges::move(restore_files(store_, steps), std::back_inserter(result.left));
    result.paths += std::ranges::count_if(
        steps, [](const Step& step) { return step.wanted.role != Role::git; });
    return !steps.empty();
  }

  void restore_repository(const RepositoryChange& change, bool force) {
    const Repository& before = change.before;
    const auto fail = [&](const std::string& what) {
      result.left.push_back({before.folder, what, true});
    };
    const size_t failures = result.left.size();
    if (!state_of(before.folder).exists()) return fail("the repository is gone");
    if (!recovery_.supply(before)) {
      fail(before.history.held != Held::stored ? "its commits were not saved"
           : before.history.pushed.empty()
               ? "some of its objects are still damaged"
               : "its pushed commits could not be fetched; run this again when its remote answers");
    }
    const RefReversal reversal = ref_reversal_of(store_, change, force);
    if ((!reversal.staged.empty() || reversal.head) && !is_wrecked(change) &&
        !save_index(before, reversal))
      return fail("there is no room to save its index first");
    for (const std::string& what : restore_refs(store_, before, reversal))
      fail("git did not take back " + what);
    if (result.left.size() != failures) return;
    const Repository now = repository_now(store_, before);
    RefReversal rest = ref_reversal_of(store_, change, force);
    rest.staged
        .clear();  // An entry that only stands for a file to come is not staged again without it.
    if (!now.readable || !rest.empty()) return fail("git does not show it as it was");
    for (const std::string& what :
         unusable_branches(store_, now, is_wrecked(change) ? refs_of(now) : reversal.refs))
      fail(what);
  }

  // An application may write between our look and our lock. Then all is worked out again.
  void restore_databases(std::span<const Record> records, const Choice& choice) {
    const size_t said = result.left.size();
    for (int tries = 0; tries < kMostTries; ++tries) {
      result.left.resize(said);
      overtaken_ = false;
      for (DatabaseReversal& database : database_reversals_of(store_, records, choice, true))
        restore_database(database);
      if (!overtaken_) return;
    }
  }

  Restored result;

 private:
  void restore_database(DatabaseReversal& reversal) {
    std::ranges::move(reversal.left, std::back_inserter(result.left));
    if (!reversal.acts()) return;
    const auto fail = [&](const std::string& why) {
      result.left.push_back({"the database " + reversal.oldest.before.title, why, true});
    };
    record_.databases.push_back(change_by(reversal));
    if (!write_record()) return fail("there is no room to save it first: " + os::last_error());
    try {
      const DatabaseState after = carry_out(store_, reversal);
      for (Part& wanted : record_.databases.back().after.parts) {
        const Part part = after.part_named(wanted.name);
        if (!part.exists() || part.content != wanted.content || part.columns != wanted.columns)
          fail(part_title(wanted) + " is not as undo wrote it; another program may be changing it");
        // A server prints some definitions differently once it has read them back.
        std::tie(wanted.early, wanted.late) = std::tie(part.early, part.late);
      }
      write_record();
    } catch (const DatabaseError& error) {
      fail(error.what());
      if (!text::contains(error.what(), kOvertaken)) return;
      overtaken_ = true;
      record_.databases.pop_back();
    }
  }

  bool leave(const Step& step, const std::string& reason) {
    result.left.push_back({step.path, reason, true});
    return false;
  }

  bool save_present(Step& step) {
    if (!replaces_content(step)) return true;
    const auto bytes = content_even_if_closed(step.path, step.now);
    if (bytes && id_of(*bytes) != step.now.id) return leave(step, "changed just now");
    if (!bytes || !write_object(store_, step.now.id, *bytes))
      return leave(step, "what is there now cannot be saved: " + os::last_error());
    step.now.held = Held::stored;
    return true;
  }

  void add_to_record(const Step& step) {
    if (step.wanted.role == Role::git && step.moved_to.empty()) return;
    State before = step.now;
    State after = step.wanted;
    before.role = after.role = Role::work;
    const auto add = [&](Change change) {
      const auto [found, is_new] = changes_.try_emplace(change.path, change);
      if (!is_new) found->second.after = change.after;
    };
    add({step.path, before, after, true, true});
    if (step.moved_to.empty()) return;
    after.held = Held::unwanted;
    add({step.moved_to, after, State(), true, true});
  }

  bool save_index(const Repository& earlier, const RefReversal& reversal) {
    RepositoryChange change{repository_now(store_, earlier), {}, true};
    save_history(store_, patient_git(store_, change.before), change.before);
    change.after = reversal.head.value_or(change.before);
    if (!reversal.head) change.after.staged = staged_after(change.before, reversal);
    change.resumes = reversal.head.has_value();
    record_.lenders.push_back(change.before);
    record_.repositories.push_back(std::move(change));
    return write_record();
  }

  // It is written before the work, and so lists changes that a kill may keep from happening. Those
  // are no harm: undoing a change that never happened is nothing.
  bool write_record() {
    if (record_.number == 0) record_.number = store_.next_number();
    record_.changes.clear();
    for (const auto& [path, change] : changes_) record_.changes.push_back(change);
    if (record_.empty()) return true;
    if (!Files(store_).write_record(record_)) return false;
    result.number = record_.number;
    return true;
  }

  Store& store_;
  Record record_;
  bool overtaken_ = false;
  std::map<std::string, Change, WalkOrder> changes_;
  Recovery recovery_{store_, true};
};

}  // namespace

Restored restore(Store& store, std::span<const Record> records, const Choice& choice,
                 const std::string& text) {
  const os::Descriptor turn = os::open_private(store.path_of("undoing"), O_RDWR | O_CREAT);
  if (turn && !os::lock(turn, os::Deadline())) throw std::runtime_error("Another undo is running.");
  Restoration restoration(store, records, choice, text);
  Reversal reversal;
  for (int round = 0; round < kMostRounds; ++round) {
    reversal = reversal_of(store, records, choice);
    if (!restoration.restore_paths(reversal) || !reversal.has_hidden) break;
  }
  for (const RepositoryChange& change : reversal.repositories)
    restoration.restore_repository(change, choice.force);
  restoration.restore_databases(records, choice);
  return std::move(restoration.result);
}

std::vector<std::string> diffs_of(Store& store, const Reversal& reversal, size_t most) {
  std::vector<const Step*> shown;
  std::set<Id> ids;
  for (const Step& step : reversal.steps) {
    if (shown.size() == most || step.wanted.role == Role::git ||
        !(writes_content(step) || replaces_content(step)) ||
        std::max(step.now.size, step.wanted.size) > kLargestDiff)
      continue;
    shown.push_back(&step);
    if (step.wanted.has_content()) ids.insert(step.wanted.id);
  }
  std::vector<std::string> diffs(reversal.steps.size());
  Recovery(store, false).gather(std::move(ids), reversal.lenders);

  for (const Step* step : shown) {
    const auto now = step->now.has_content() ? content_of(step->path, step->now) : "";
    const auto wanted = step->wanted.has_content() ? read_object(store, step->wanted.id) : "";
    if (now && wanted) diffs[step - reversal.steps.data()] = hunks_between(store, *now, *wanted);
  }
  return diffs;
}

}  // namespace undo
