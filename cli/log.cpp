#include "hook/log.hpp"

#include <unistd.h>

#include <algorithm>
#include <deque>
#include <iostream>

#include "cli/commands.hpp"
#include "cli/terminal.hpp"
#include "hook/config.hpp"
#include "os/environment.hpp"
#include "os/file.hpp"
#include "os/path.hpp"
#include "report/recent.hpp"
#include "report/totals.hpp"
#include "text/json.hpp"
#include "text/strings.hpp"

namespace cli {
namespace {

struct LogOptions {
  std::string file;
  std::string session;
  bool by_project = false;
  std::string folder;
  size_t lines = 20;
  bool follow = false;
  bool json = false;
};

std::string log_line(const Json& record) {
  const auto shown = [&](const char* key, size_t bytes) {
    return text::printable(text::clip(text::string_field(record, key), bytes));
  };
  const bool is_surprise = hook::is_surprise(record);
  const std::string& event = text::string_field(record, "event");
  std::string verdict = is_surprise                    ? "lost"
                        : event == hook::kRefusalEvent ? "fence"
                        : event == hook::kBlockEvent   ? "block"
                                                       : shown("verdict", 8);
  const Colour colour = verdict == "deny" || hook::is_incident(record) ? Colour::red
                        : verdict == "ask"                             ? Colour::yellow
                        : verdict == "allow"                           ? Colour::green
                        : verdict == "nudge"                           ? Colour::cyan
                                                                       : Colour::plain;
  verdict.resize(std::max<size_t>(verdict.size(), 5), ' ');
  const std::string time = text::printable(text::string_field(record, "time").substr(0, 19));
  const std::string remarks =
      (is_surprise ? shown("lost", 200) + "; undo " + shown("checkpoint", 20)
       : event == hook::kRefusalEvent
           ? "kept from " + (shown("path", 200).empty() ? "something" : shown("path", 200))
       : event == hook::kBlockEvent ? shown("reason", 200)
                                    : shown("rule", 60)) +
      (record.contains("fault") ? ", " + shown("fault", 40) : "") +
      (text::flag_field(record, "observe") ? ", observed only" : "");
  return painted(time + 'Z', Colour::faint) + "  " + painted(verdict, colour) + "  " +
         shown(record.contains("tool") ? "tool" : "event", 60) + ": " + shown("input", 100) + "  " +
         painted('[' + remarks + ']', Colour::faint);
}

std::function<bool(const Json&)> filter_for(const LogOptions& options) {
  std::string folder;
  if (options.by_project)
    folder = os::real_path(hook::project_of(os::normal_path(folder_of_shell(), options.folder)));
  return [folder, session = text::lower(text::trim(options.session))](const Json& record) {
    const std::string& project = text::string_field(record, "project");
    return text::lower(text::string_field(record, "session")).starts_with(session) &&
           (folder.empty() || os::is_within(project, folder) ||
            os::is_within(os::real_path(project), folder));
  };
}

int run_log(const LogOptions& options) {
  const std::string path =
      options.file.empty() ? hook::log_path(os::state_directory()) : options.file;
  std::deque<Json> recent;
  const auto is_wanted = filter_for(options);
  const auto keep = [&](Json record) {
    if (!is_wanted(record)) return;
    recent.push_back(std::move(record));
    if (recent.size() > options.lines) recent.pop_front();
  };
  report::LogTail tail(path);
  tail.drain(keep);
  if (recent.size() < options.lines && options.file.empty()) {
    const std::deque<Json> newest = std::exchange(recent, {});
    report::LogTail(path + ".1").drain(keep);
    for (const Json& record : newest) keep(record);
  }
  // The reader of whole logs throws for a file that is not one, naming the cause.
  if (recent.empty() && options.lines > 0 && !options.file.empty()) report::LogReport().read(path);
  if (tail.damaged_lines() > 0)
    std::cerr << "Skipped " << text::count_of(tail.damaged_lines(), "unreadable line") << ".\n";
  const auto print = [&](const Json& record) {
    if (!is_wanted(record)) return;
    if (options.json) return print_json(record, false);
    std::cout << log_line(record) << '\n';
  };
  for (const Json& record : recent) print(record);
  if (recent.empty() && options.lines > 0)
    std::cerr << "No decisions in " << text::printable(path)
              << (!options.session.empty() ? " are of that session.\n"
                  : options.by_project     ? " are of that project.\n"
                                           : " yet.\n");
  while (options.follow && std::cout.flush()) {
    usleep(200'000);
    tail.drain(print);
  }
  return 0;
}

}  // namespace

void add_log(CLI::App& app, Action& action) {
  const auto options = std::make_shared<LogOptions>();
  auto* command = app.add_subcommand("log", "Show recent decisions");
  command->add_option("LOG", options->file, "A decision log; yours by default")
      ->check(CLI::ExistingFile);
  command->add_option("-n,--lines", options->lines, "How many")
      ->check(CLI::Range(0, 100'000))
      ->capture_default_str();
  command
      ->add_option("--session", options->session,
                   "Only of this session; the start of its id will do")
      ->type_name("ID");
  auto* project = command
                      ->add_option("--project", options->folder,
                                   "Only of the project in this folder; by default this one")
                      ->type_name("[DIR]")
                      ->expected(0, 1);
  command->add_flag("-f,--follow", options->follow, "Keep showing decisions as they are made");
  command->add_flag("--json", options->json, "Print the whole records");
  command->footer(
      "Examples:\n  jev-autopilot log -n 100 | grep deny\n  jev-autopilot log --follow");
  command->callback([options, project, &action] {
    options->by_project = project->count() > 0;
    action = [options] { return run_log(*options); };
  });
}

}  // namespace cli
