#include <unistd.h>
#include <algorithm>
#include <csignal>
#include <iostream>
#include <set>

#include "cli/commands.hpp"
#include "cli/terminal.hpp"
#include "cli/undo_choice.hpp"
#include "cli/undo_view.hpp"
#include "hook/scope.hpp"
#include "os/file.hpp"
#include "os/path.hpp"
#include "review/views.hpp"
#include "text/strings.hpp"
#include "undo/capture/coverage.hpp"
#include "undo/restore/commits.hpp"
#include "undo/restore/databases.hpp"
#include "undo/restore/journal.hpp"
#include "undo/restore/restore.hpp"
#include "undo/store/marks.hpp"
#include "undo/trim.hpp"

namespace cli {
namespace {

bool is_agreed(const UndoOptions& options, const std::string& question) {
  if (options.yes) return true;
  std::cout << question << " [y/N] " << std::flush;
  std::string answer;
  const bool answered = static_cast<bool>(std::getline(std::cin, answer));
  if (text::one_of(text::lower(text::trim(answer)), "y yes")) return true;
  // Typed into an agent, as `!jev-autopilot undo 34`. The agent itself cannot run that unasked.
  const bool is_named = !options.id.empty() || !options.to.empty() || options.by_prompt;
  if (!answered && is_named && ::isatty(STDIN_FILENO) == 0 &&
      std::ranges::any_of(agents::all_agents(), &agents::Agent::is_my_shell)) {
    std::cout << "y\n";
    return true;
  }
  std::cout << (answered
                    ? "Nothing was changed.\n"
                    : "\nNo answer, so nothing was changed. To go ahead unasked, add --yes.\n");
  return false;
}

int run_clear(const UndoOptions& options, const undo::Settings& settings) {
  const std::string folder = undo::store_folder(settings.state_directory);
  const double megabytes = static_cast<double>(undo::store_bytes(settings)) / undo::kMegabyte;
  std::cout << text::printable(folder) << " holds " << text::fixed(megabytes, 1) << " MB.\n";
  if (megabytes == 0) return 0;
  if (!is_agreed(options, "Remove every checkpoint of every project, for good?")) return 1;
  undo::clear_store(settings);
  std::cout << "The store is empty.\n";
  return 0;
}

int run_list(const UndoOptions& options, const undo::Settings& settings,
             const std::vector<undo::Record>& records, const std::string& here) {
  if (options.json) {
    print_json(checkpoints_json(records, settings.state_directory), true);
  } else if (records.empty()) {
    std::cout << text::printable(nothing_here(settings)) << '\n';
  } else {
    print_checkpoints(records, settings.state_directory, here);
  }
  return 0;
}

// So that it does not go on as if its changes were still there.
void tell_agents(undo::Store& store, const std::vector<undo::Record>& calls,
                 const std::vector<std::string>& undone, const std::string& command) {
  std::set<std::string> sessions;
  for (const undo::Record& call : calls) sessions.insert(call.session);
  sessions.erase("");
  const std::vector<int64_t>& redone = calls.front().reverses;
  const auto is_redone = [&](const undo::Record& call) {
    return std::ranges::count(redone, call.number) > 0;
  };
  for (const undo::Record& call :
       redone.empty() ? std::vector<undo::Record>() : undo::journal(store, is_redone, false)) {
    if (!call.session.empty() && sessions.insert(call.session).second)
      undo::post(store, undo::agent_of(call.session),
                 {"Then the user reversed that undo, so your changes are back."});
  }
  if (!redone.empty()) return;
  for (const std::string& session : sessions)
    undo::post(
        store, undo::agent_of(session),
        {"The user ran `" + command + "` at " + review::time_text(undo::time_now(), "%H:%M:%S") +
         ", which undid your changes to: " + text::clip(text::join(undone, ", "), 1500) +
         ". Read a file again before you rely on it, and do not redo that work unless you are "
         "asked."});
}

bool has_loss(const std::vector<undo::LeftAlone>& left) {
  return std::ranges::any_of(left, &undo::LeftAlone::is_loss);
}

int run_restore(const UndoOptions& options, undo::Store& store, const std::string& here) {
  const bool goes_back = options.by_prompt || !options.to.empty();
  undo::Choice choice{.force = options.force, .merge = options.by_prompt};
  for (const std::string& path : options.only)
    choice.only.push_back(os::real_place(os::join_path(here, path)));
  std::string text;
  std::vector<undo::LeftAlone> beyond;  // What lies beyond undo's reach.
  std::vector<undo::Record> calls = options.by_prompt
                                        ? calls_since_prompt(store, options, text, beyond)
                                        : chosen_calls(store, options, choice);
  if (text.empty())
    text = (options.to.empty() ? "undo " : "undo --to ") + std::to_string(calls.back().number);
  for (undo::Record& call : calls) {
    if (!options.by_prompt) std::cout << painted(heading_of(call), Colour::bold) << '\n';
    undo::find_tables_in_files(store, call);
  }
  const undo::Rewind rewind =
      goes_back && choice.only.empty() ? undo::rewind_commits(store, calls) : undo::Rewind();
  if (!choice.only.empty()) beyond.clear();
  std::ranges::copy(rewind.left, std::back_inserter(beyond));
  undo::Reversal reversal = undo::reversal_of(store, calls, choice);
  std::ranges::copy(beyond, std::back_inserter(reversal.left));
  std::vector<std::string> undone;
  for (const undo::Commit& commit : rewind.taken_back) {
    print_commit_taken_back(commit);
    undone.push_back("the commit " + commit.title());
  }
  for (const undo::Step& step : reversal.steps) {
    if (step.now.has_content() || step.wanted.has_content())
      undone.emplace_back(os::seen_from(store.project(), step.path));
  }
  bool acts = print_reversal(store, reversal, options.force, options.dry_run, here);
  for (const undo::DatabaseReversal& database :
       undo::database_reversals_of(store, calls, choice, false)) {
    print_database_reversal(database, here);
    acts = acts || database.acts();
    if (database.acts()) undone.push_back("the database " + database.oldest.before.title);
    std::ranges::copy(database.left, std::back_inserter(reversal.left));
  }
  if (!options.force && std::ranges::any_of(reversal.left, &undo::LeftAlone::is_later_edit))
    std::cout << "--force also puts back what has changed since, and saves that first.\n";
  if (!acts) {
    std::cout << (reversal.left.empty() ? "Nothing of it is left to put back. For earlier calls: "
                                          "jev-autopilot undo --list\n"
                                        : "Nothing was changed.\n");
    return has_loss(reversal.left) ? 1 : 0;
  }
  if (options.dry_run) return 0;
  if (!is_agreed(options, calls.size() == 1 || options.by_prompt ? "Undo it?" : "Undo them?"))
    return 1;

  std::cout.flush();
  choice.in_part = has_loss(reversal.left);
  undo::Restored restored = undo::restore(store, calls, choice, text);
  std::ranges::copy(beyond, std::back_inserter(restored.left));
  if (undone.empty()) undone.emplace_back("the repository");
  tell_agents(store, calls, undone, "jev-autopilot " + text);
  std::set<std::string> said;
  for (const undo::LeftAlone& left : reversal.left) said.insert(left.path + left.reason);
  for (const undo::LeftAlone& left : restored.left) {
    if (said.insert(left.path + left.reason).second) print_left_alone(left, here);
  }
  std::cout << (has_loss(restored.left) ? "Not everything is back."
                : std::ranges::any_of(restored.left, &undo::LeftAlone::is_later_edit)
                    ? "All is back but what has changed since, which was left."
                    : "Undone.");
  if (restored.number != 0) std::cout << " To reverse this: jev-autopilot undo " << restored.number;
  std::cout << '\n';
  return has_loss(restored.left) ? 1 : 0;
}

int run_undo(const UndoOptions& options) {
  std::signal(SIGXFSZ, SIG_IGN);
  const std::string here = folder_of_shell();
  const std::string project = hook::project_of(here);
  const undo::Settings settings = hook::undo_settings(hook::load_config(project), project);
  if (options.clear) return run_clear(options, settings);
  if (!undo::state_of(undo::store_folder(settings.state_directory)).exists()) {
    if (options.list) return run_list(options, settings, {}, here);
    throw std::runtime_error(nothing_here(settings));
  }
  undo::Store store(settings, os::Clock::now() + std::chrono::minutes(1));
  if (options.list) return run_list(options, settings, undo::journal_here(store, false), here);
  return run_restore(options, store, here);
}

}  // namespace

void add_undo(CLI::App& app, Action& action) {
  const auto options = std::make_shared<UndoOptions>();
  auto* command = app.add_subcommand("undo", "Put back what a call of the agent's changed");
  auto* id = command->add_option("ID", options->id,
                                 "The call; by default the last here that changed anything");
  auto* to =
      command->add_option("--to", options->to, "Put back all that calls changed from this one on")
          ->type_name("ID")
          ->excludes(id);
  auto* prompt = command
                     ->add_option("--prompt", options->prompt,
                                  "Go back to just before prompt N of `review`; by default the "
                                  "last that changed anything")
                     ->type_name("[N]")
                     ->expected(0, 1)
                     ->excludes(id, to);
  command
      ->add_option("--session", options->session, "The session whose prompt or last call is meant")
      ->type_name("ID");
  auto* only =
      command->add_option("--only", options->only, "Just this file or folder; may be repeated")
          ->type_name("PATH")
          ->allow_extra_args(false);
  auto* dry_run =
      command->add_flag("--dry-run", options->dry_run, "Print the diff, and change nothing");
  auto* force =
      command->add_flag("--force", options->force, "Also over later edits, which are saved first");
  command->add_flag("-y,--yes", options->yes, "Do not ask");
  auto* list =
      command->add_flag("--list", options->list, "Show this project's checkpoints, newest first")
          ->excludes(id, to, prompt, only, dry_run, force);
  command->add_flag("--json", options->json, "Print the list as JSON")->needs(list);
  command->add_flag("--clear", options->clear, "Empty the store, for every project")
      ->excludes(id, to, prompt, only, dry_run, force, list);
  command->footer(
      "Examples:\n  jev-autopilot undo\n  jev-autopilot undo --list\n"
      "  jev-autopilot undo 12 --only src/app.js --dry-run\n  jev-autopilot undo --prompt 2");
  command->callback([options, prompt, &action] {
    options->by_prompt = prompt->count() > 0;
    action = [options] { return run_undo(*options); };
  });
}

}  // namespace cli
