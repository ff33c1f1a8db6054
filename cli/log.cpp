#include "hook/log.hpp"

#include <unistd.h>

#include <algorithm>
#include <deque>
#include <iostream>

#include "cli/commands.hpp"
#include "cli/terminal.hpp"
#include "os/environment.hpp"
#include "report/recent.hpp"
#include "report/totals.hpp"
#include "text/json.hpp"
#include "text/strings.hpp"

namespace cli {
namespace {

struct LogOptions {
  std::string file;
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

int run_log(const LogOptions& options) {
  const std::string path =
      options.file.empty() ? hook::log_path(os::state_directory()) : options.file;
  std::deque<Json> recent;
  const auto keep = [&](Json record) {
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
    if (options.json) return print_json(record, false);
    std::cout << log_line(record) << '\n';
  };
  for (const Json& record : recent) print(record);
  if (recent.empty() && options.lines > 0)
    std::cerr << "No decisions in " << text::printable(path) << " yet.\n";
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
  command->add_flag("-f,--follow", options->follow, "Keep showing decisions as they are made");
  command->add_flag("--json", options->json, "Print the whole records");
  command->footer(
      "Examples:\n  jev-autopilot log -n 100 | grep deny\n  jev-autopilot log --follow");
  command->callback([options, &action] { action = [options] { return run_log(*options); }; });
}

}  // namespace cli
