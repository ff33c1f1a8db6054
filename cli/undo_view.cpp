#include "cli/undo_view.hpp"

#include <algorithm>
#include <array>
#include <cstdio>
#include <ctime>
#include <iostream>
#include <map>
#include <set>
#include <utility>

#include "cli/terminal.hpp"
#include "hook/story.hpp"
#include "os/path.hpp"
#include "text/redact.hpp"
#include "text/strings.hpp"
#include "undo/calls/changes.hpp"
#include "undo/capture/coverage.hpp"
#include "undo/databases/watch.hpp"
#include "undo/restore/recovery.hpp"
#include "undo/restore/refs.hpp"
#include "undo/restore/restore.hpp"

namespace cli {
namespace {

constexpr size_t kStepsShown = 40;
constexpr size_t kDiffsShown = 500;

std::string shown_path(const std::string& path, const undo::State& state, const std::string& here) {
  return std::string(os::seen_from(here, path)) + (state.kind == undo::Kind::folder ? "/" : "");
}

std::string time_text(undo::Time time, bool local) {
  const std::time_t seconds = time / undo::kSecond;
  std::tm parts{};
  local ? ::localtime_r(&seconds, &parts) : ::gmtime_r(&seconds, &parts);
  std::array<char, 32> text{};
  std::strftime(text.data(), text.size(), local ? "%Y-%m-%d %H:%M:%S" : "%Y-%m-%dT%H:%M:%SZ",
                &parts);
  return text.data();
}

std::string call_text(const undo::Record& record) {
  return record.by_undo ? record.text : record.tool + ": " + text::clip(record.text, 100);
}

const char* word_for(const undo::Change& change) {
  if (!change.before.exists()) return "created";
  if (!change.after.exists()) return "deleted";
  return change.removes() && change.after.kind == change.before.kind ? "emptied" : "changed";
}

// Git's own files, and those of a rebase under way, are summed up in a phrase.
bool is_operation_file(const std::vector<undo::RepositoryChange>& repositories,
                       const std::string& path) {
  return std::ranges::any_of(repositories, [&](const undo::RepositoryChange& change) {
    return undo::is_operation_state(change.before, path);
  });
}

bool is_shown(const undo::Record& record, const undo::Change& change) {
  return !is_operation_file(record.repositories, change.path) &&
         change.before.role != undo::Role::git &&
         (change.after.role != undo::Role::git || change.path.ends_with("/.git"));
}

std::string ref_title(std::string_view name) {
  if (name.starts_with("refs/heads/")) return "the branch " + std::string(name.substr(11));
  if (name.starts_with("refs/tags/")) return "the tag " + std::string(name.substr(10));
  return std::string(name);
}

std::vector<std::string> git_changes(const undo::Record& record) {
  std::set<std::string> said;  // Linked worktrees share their refs.
  for (const undo::RepositoryChange& change : record.repositories) {
    const undo::Repository& before = change.before;
    const undo::Repository& after = change.after;
    if (undo::is_wrecked(change)) {
      said.insert("deleted the repository " +
                  std::string(os::seen_from(record.project, before.folder)));
      continue;
    }
    const undo::Refs refs = undo::refs_of(after);
    for (const auto& [name, object] : undo::refs_of(before)) {
      const auto found = refs.find(name);
      if (found == refs.end() || found->second != object)
        said.insert((found == refs.end() ? "deleted " : "moved ") + ref_title(name));
    }
    if (const size_t count = undo::stashes_only_in(before, after).size(); count > 0)
      said.insert(count == 1 ? "dropped a stash" : "dropped " + std::to_string(count) + " stashes");
    if (before.branch != after.branch) said.insert("switched branches");
    if (before.branch == after.branch && undo::only_adds_branches(record))
      said.insert("made a branch");
    if (change.resumes && !record.by_undo)
      said.insert("took a step of a merge, rebase or cherry-pick");
    if (before.head != after.head) {
      said.insert("moved HEAD");
    } else if (before.staged != after.staged || before.indexed != after.indexed) {
      said.insert("changed the index");
    }
  }
  return {said.begin(), said.end()};
}

const char* word_for(const undo::Part& before, const undo::Part& after) {
  if (!before.exists()) return "created";
  if (!after.exists()) return "deleted";
  return before.rows > 0 && after.rows == 0 ? "emptied" : "changed";
}

std::string summary_of(const undo::DatabaseChange& change) {
  if (!change.seen) return "may have changed the database " + change.before.title;
  if (std::string losses = undo::losses_in(change); !losses.empty()) return losses;
  std::vector<std::string> names;
  for (const std::string& name : undo::names_in(change)) names.push_back(undo::part_title({name}));
  return "changed " + undo::some_of(names) + " in " + change.before.title;
}

Json database_json(const undo::DatabaseChange& change) {
  Json tables = Json::array();
  for (const std::string& name :
       change.seen ? undo::names_in(change) : std::vector<std::string>()) {
    const undo::Part before = change.before.part_named(name);
    const undo::Part after = change.after.part_named(name);
    if (before.is_table || after.is_table)
      tables.push_back({{"name", undo::part_title({name})},
                        {"change", word_for(before, after)},
                        {"rows_before", before.rows},
                        {"rows_after", after.rows}});
  }
  return {{"name", change.before.title},
          {"summary", summary_of(change)},
          {"dropped", change.before.exists && !change.after.exists},
          {"tables", std::move(tables)}};
}

std::string summary_of(const undo::Record& record, const std::string& here) {
  std::vector<std::string> parts;
  for (const std::string_view word : {"deleted", "emptied", "changed", "created"}) {
    std::vector<std::string> names;
    for (const undo::Change& change : record.changes) {
      if (is_shown(record, change) && word_for(change) == word)
        names.push_back(
            shown_path(change.path, change.before.exists() ? change.before : change.after, here));
    }
    if (!names.empty()) parts.push_back(std::string(word) + ' ' + undo::some_of(names));
  }
  for (const undo::DatabaseChange& change : record.databases) parts.push_back(summary_of(change));
  if (const auto git = git_changes(record); !git.empty()) parts.push_back(undo::some_of(git));
  return text::join(parts, "; ") + (record.finished ? "" : " (not seen to end)");
}

void print_action(std::string verb, Colour colour, const std::string& what) {
  verb.resize(8, ' ');
  std::cout << "  " << painted(verb, colour) << ' ' << text::printable(what) << '\n';
}

void print_step(const undo::Step& step, const std::string& here) {
  const auto& [path, now, wanted, moved_to] = step;
  const std::string name = shown_path(path, wanted.exists() ? wanted : now, here);
  if (!moved_to.empty())
    return print_action("move", Colour::green,
                        shown_path(moved_to, wanted, here) + " back to " + name);
  if (!wanted.exists()) return print_action("remove", Colour::red, name);
  if (!now.exists()) return print_action("restore", Colour::green, name);
  std::array<char, 32> modes{};
  if (now.mode != wanted.mode && now.kind == wanted.kind)
    std::snprintf(modes.data(), modes.size(), " (mode %o to %o)", now.mode, wanted.mode);
  print_action("revert", Colour::yellow, name + modes.data());
}

// Gives whether there is anything to do in any repository.
bool print_git_reversal(undo::Store& store, const undo::Reversal& reversal, bool force,
                        const std::string& here) {
  std::set<std::string> actions;
  std::set<std::string> notes;
  for (const undo::RepositoryChange& change : reversal.repositories) {
    const std::string& tree = change.before.tree;
    if (!undo::repository_now(store, change.before).readable) {
      actions.insert("the repository " + std::string(os::seen_from(here, change.before.folder)));
      continue;
    }
    const std::string place =
        os::is_within(here, tree) ? "" : " in " + std::string(os::seen_from(here, tree));
    const undo::RefReversal refs = undo::ref_reversal_of(store, change, force);
    for (const auto& [name, object] : refs.refs) actions.insert(ref_title(name) + place);
    for (const undo::Stash& stash : refs.stashes) {
      actions.insert("the stash " + std::string(stash.commit.substr(0, 7)) + ", " +
                     std::string(stash.message) + place);
    }
    const bool is_under_way =
        change.resumes && std::ranges::any_of(reversal.steps, [&](const undo::Step& step) {
          return undo::is_operation_state(change.before, step.path);
        });
    if (is_under_way) {
      actions.insert("HEAD, and the merge, rebase or cherry-pick, as they were" + place);
    } else if (refs.head) {
      actions.insert("HEAD, to " + ref_title(refs.head->branch) + " at " +
                     refs.head->head.substr(0, 7) + place);
    }
    if (refs.remakes_index || !refs.staged.empty()) actions.insert("what was staged" + place);
    notes.insert(refs.notes.begin(), refs.notes.end());
  }
  for (const std::string& action : actions) print_action("restore", Colour::green, action);
  const bool acts = !actions.empty() || !reversal.steps.empty();
  for (const std::string& address : undo::remotes_needed(reversal.lenders)) {
    if (acts) print_action("fetch", Colour::cyan, "what was pushed, from " + text::redact(address));
  }
  for (const std::string& note : notes) print_action("note", Colour::faint, note);
  return !actions.empty();
}

// Finds the prompt that a call was made for.
class Prompts {
 public:
  explicit Prompts(const std::string& state_directory) : state_directory_(state_directory) {}

  // Its number and its text; zero if it is not known.
  std::pair<size_t, std::string> of(const undo::Record& record) {
    const auto [found, is_new] = stories_.try_emplace(record.session);
    if (is_new)
      found->second = hook::read_story(hook::story_path(state_directory_, record.session))
                          .value_or(hook::Story());
    const hook::Story& story = found->second;
    if (record.by_undo || story.chapters.empty() || record.started < story.chapters[0].began)
      return {};
    const size_t position = story.chapter_at(record.started);
    return {position + 1, story.chapters[position].text};
  }

 private:
  const std::string& state_directory_;
  std::map<std::string, hook::Story> stories_;
};

}  // namespace

std::string heading_of(const undo::Record& record) {
  return text::printable("Call " + std::to_string(record.number) + ", " +
                         time_text(record.started, true) + ", " + call_text(record));
}

void print_checkpoints(const std::vector<undo::Record>& records, const std::string& state_directory,
                       const std::string& here) {
  Prompts prompts(state_directory);
  std::string last_heading;
  const size_t width = std::to_string(records.front().number).size();
  for (const undo::Record& record : records) {
    const auto [prompt, request] = prompts.of(record);
    const std::string heading = "Prompt " + std::to_string(prompt) + " of session " +
                                record.session.substr(0, 8) + ": " +
                                text::clip(text::replace_all(request, "\n", " "), 100);
    if (std::exchange(last_heading, heading) != heading && prompt != 0)
      std::cout << painted(text::printable(heading), Colour::cyan) << '\n';
    std::string number = std::to_string(record.number);
    number.resize(width, ' ');
    std::cout << painted(number, Colour::bold) << "  "
              << painted(time_text(record.started, true), Colour::faint) << "  "
              << text::printable(call_text(record)) << '\n'
              << std::string(width + 2, ' ') << wrapped(summary_of(record, here), width + 2)
              << '\n';
  }
}

Json checkpoints_json(const std::vector<undo::Record>& records,
                      const std::string& state_directory) {
  Prompts prompts(state_directory);
  Json list = Json::array();
  for (const undo::Record& record : records) {
    Json changes = Json::array();
    for (const undo::Change& change : record.changes) {
      if (!is_shown(record, change)) continue;
      changes.push_back({{"path", change.path},
                         {"change", word_for(change)},
                         {"saved", change.before.saved()},
                         {"surprise", change.lost && !change.foreseen}});
    }
    Json databases = Json::array();
    for (const undo::DatabaseChange& change : record.databases)
      databases.push_back(database_json(change));
    const size_t prompt = prompts.of(record).first;
    list.push_back({{"id", std::to_string(record.number)},
                    {"time", time_text(record.started, false)},
                    {"project", record.project},
                    {"session", record.session},
                    {"prompt", prompt == 0 ? Json() : Json(prompt)},
                    {"tool", record.tool},
                    {"call", record.text},
                    {"finished", record.finished},
                    {"changes", std::move(changes)},
                    {"databases", std::move(databases)},
                    {"git", git_changes(record)}});
  }
  return list;
}

void print_database_reversal(const undo::DatabaseReversal& reversal, const std::string& here) {
  const std::string& title = reversal.oldest.before.title;
  if (reversal.acts() && !reversal.now.exists)
    print_action("restore", Colour::green, "the database " + title);
  for (const auto& [now, wanted] : reversal.parts) {
    const auto rows = [](const undo::Part& part) {
      return text::count_of(static_cast<size_t>(part.rows), "row");
    };
    const undo::Part& part = wanted.exists() ? wanted : now;
    const std::string name =
        (part.is_table ? "the table " : "") + undo::part_title(part) + " in " + title;
    if (!wanted.exists() || !now.exists()) {
      print_action(wanted.exists() ? "restore" : "remove",
                   wanted.exists() ? Colour::green : Colour::red,
                   name + (part.is_table ? " (" + rows(part) + ')' : ""));
    } else {
      print_action(
          "revert", Colour::yellow,
          name + (part.is_table ? " (" + rows(now) + " to " + rows(wanted) +
                                      (now.early == wanted.early ? ")" : ", and its definition)")
                                : ""));
    }
  }
  for (const undo::LeftAlone& left : reversal.left) print_left_alone(left, here);
}

void print_commit_taken_back(const undo::Commit& commit) {
  print_action("remove", Colour::red,
               "the commit " + text::redact(commit.title()) +
                   "; git's reflog and this undo's checkpoint keep it");
}

void print_left_alone(const undo::LeftAlone& left, const std::string& here) {
  print_action(
      left.is_loss ? "cannot" : "leave", left.is_loss ? Colour::red : Colour::faint,
      (left.is_loss ? "put back " : "") + shown_path(left.path, {}, here) + ": " + left.reason);
}

bool print_reversal(undo::Store& store, const undo::Reversal& reversal, bool force, bool in_full,
                    const std::string& here) {
  const auto diffs =
      in_full ? undo::diffs_of(store, reversal, kDiffsShown) : std::vector<std::string>();
  size_t count = 0;
  std::string_view git_folder;  // One that is made or removed whole is one line.
  for (size_t i = 0; i < reversal.steps.size(); ++i) {
    const undo::Step& step = reversal.steps[i];
    if (step.wanted.role == undo::Role::git && step.moved_to.empty()) continue;
    if (os::is_within(step.path, git_folder) || is_operation_file(reversal.repositories, step.path))
      continue;
    if (step.path.ends_with("/.git")) git_folder = step.path;
    if (++count <= kStepsShown || in_full) print_step(step, here);
    if (in_full) std::cout << painted_diff(diffs[i]);
  }
  if (count > kStepsShown && !in_full)
    std::cout << "  and " << count - kStepsShown << " more; --dry-run shows them all\n";
  const bool acts_in_git = print_git_reversal(store, reversal, force, here);
  for (const undo::LeftAlone& left : reversal.left) print_left_alone(left, here);
  return !reversal.steps.empty() || acts_in_git;
}

}  // namespace cli
