#include <algorithm>
#include <csignal>
#include <filesystem>
#include <iostream>
#include <set>

#include "cli/commands.hpp"
#include "cli/terminal.hpp"
#include "cli/undo_view.hpp"
#include "hook/scope.hpp"
#include "os/environment.hpp"
#include "os/file.hpp"
#include "os/path.hpp"
#include "text/strings.hpp"
#include "undo/restore/databases.hpp"
#include "undo/restore/journal.hpp"
#include "undo/restore/restore.hpp"
#include "undo/trim.hpp"

namespace cli {
namespace {

struct UndoOptions {
  std::string id;
  std::string to;
  std::vector<std::string> only;
  bool dry_run = false;
  bool force = false;
  bool yes = false;
  bool list = false;
  bool json = false;
  bool clear = false;
};

// The shell may stand in a folder that a call has deleted. It still knows the name.
std::string folder_of_shell() {
  std::error_code gone;
  const std::string folder = std::filesystem::current_path(gone);
  const std::string named(os::variable("PWD"));
  return gone ? os::real_path(named.starts_with('/') ? named : "/") : folder;
}

bool is_agreed(const UndoOptions& options, const std::string& question) {
  if (options.yes) return true;
  std::cout << question << " [y/N] " << std::flush;
  std::string answer;
  const bool answered = static_cast<bool>(std::getline(std::cin, answer));
  if (text::one_of(text::lower(text::trim(answer)), "y yes")) return true;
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

std::string nothing_here(const undo::Settings& settings) {
  return "No call has changed anything in " + settings.project +
         ", as far as checkpoints go back." +
         (settings.limits.enabled ? "" : " Undo is off in your config.yaml.");
}

int run_list(const UndoOptions& options, const undo::Settings& settings,
             const std::vector<undo::Record>& records, const std::string& here) {
  if (options.json) {
    print_json(checkpoints_json(records), true);
  } else if (records.empty()) {
    std::cout << text::printable(nothing_here(settings)) << '\n';
  } else {
    print_checkpoints(records, here);
  }
  return 0;
}

bool touches_any(const undo::Record& record, const std::vector<std::string>& paths) {
  return paths.empty() || std::ranges::any_of(paths, [&](const std::string& path) {
           return std::ranges::any_of(record.changes,
                                      [&](const undo::Change& change) {
                                        return os::is_within(change.path, path);
                                      }) ||
                  std::ranges::any_of(record.databases, [&](const undo::DatabaseChange& change) {
                    return os::is_within(change.file, path);
                  });
         });
}

// Newest first.
std::vector<undo::Record> chosen_calls(undo::Store& store, const UndoOptions& options,
                                       const undo::Choice& choice) {
  const bool settle = !options.dry_run;
  const std::string typed(text::trim(options.to.empty() ? options.id : options.to));
  if (typed.empty()) {
    std::vector<undo::Record> calls = undo::journal_here(store, settle);
    std::erase_if(
        calls, [&](const auto& call) { return call.by_undo || !touches_any(call, choice.only); });
    const auto sure =
        options.force ? calls.end() : std::ranges::find_if(calls, undo::is_surely_a_change);
    if (sure != calls.end() && sure != calls.begin()) {
      std::cout << "Passing over call " << calls.front().number
                << ": it was never seen to end, and what changed may be your own work.\n";
    }
    if (!calls.empty()) return {std::move(sure == calls.end() ? calls.front() : *sure)};
    throw std::runtime_error(options.only.empty()
                                 ? nothing_here(store.settings())
                                 : "No call has changed " + text::join(options.only, " or ") + '.');
  }
  const auto is_it = [&](const undo::Record& record) {
    return std::to_string(record.number) == typed;
  };
  std::vector<undo::Record> calls = undo::journal(store, is_it, settle);
  if (calls.empty())
    throw std::runtime_error("There is no checkpoint '" + typed +
                             "'. See: jev-autopilot undo --list");
  if (!options.to.empty()) {
    const undo::Record first = calls.front();
    calls = undo::journal(
        store,
        [&](const undo::Record& record) {
          return is_it(record) ||
                 (record.number > first.number && !record.by_undo &&
                  (os::is_within(record.project, first.project) ||
                   os::is_within(first.project, record.project)) &&
                  (record.project == first.project || touches_any(record, {first.project})));
        },
        settle);
  }
  const auto is_touched = [&](const undo::Record& record) {
    return touches_any(record, choice.only);
  };
  if (std::ranges::none_of(calls, is_touched))
    throw std::runtime_error("Call " + typed + " did not change " +
                             text::join(options.only, " or ") + '.');
  return calls;
}

bool has_loss(const std::vector<undo::LeftAlone>& left) {
  return std::ranges::any_of(left, &undo::LeftAlone::is_loss);
}

int run_restore(const UndoOptions& options, undo::Store& store, const std::string& here) {
  undo::Choice choice{.force = options.force};
  for (const std::string& path : options.only)
    choice.only.push_back(os::real_place(os::join_path(here, path)));
  std::vector<undo::Record> calls = chosen_calls(store, options, choice);
  for (undo::Record& call : calls) {
    std::cout << painted(heading_of(call), Colour::bold) << '\n';
    undo::find_tables_in_files(store, call);
  }
  undo::Reversal reversal = undo::reversal_of(store, calls, choice);
  bool acts = print_reversal(store, reversal, options.force, options.dry_run, here);
  for (const undo::DatabaseReversal& database :
       undo::database_reversals_of(store, calls, choice, false)) {
    print_database_reversal(database, here);
    acts = acts || database.acts();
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
  if (!is_agreed(options, calls.size() == 1 ? "Undo it?" : "Undo them?")) return 1;

  std::cout.flush();
  const std::string text =
      (options.to.empty() ? "undo " : "undo --to ") + std::to_string(calls.back().number);
  const undo::Restored restored = undo::restore(store, calls, choice, text);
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
          ->excludes(id, to, only, dry_run, force);
  command->add_flag("--json", options->json, "Print the list as JSON")->needs(list);
  command->add_flag("--clear", options->clear, "Empty the store, for every project")
      ->excludes(id, to, only, dry_run, force, list);
  command->footer(
      "Examples:\n  jev-autopilot undo\n  jev-autopilot undo --list\n"
      "  jev-autopilot undo 12 --only src/app.js --dry-run\n  jev-autopilot undo --to 9");
  command->callback([options, &action] { action = [options] { return run_undo(*options); }; });
}

}  // namespace cli
