#include <filesystem>
#include <iostream>
#include <set>

#include "cli/commands.hpp"
#include "cli/terminal.hpp"
#include "report/totals.hpp"
#include "report/views.hpp"
#include "text/strings.hpp"

namespace cli {
namespace {

struct ReportOptions {
  std::vector<std::string> logs;
  bool json = false;
  std::string html;
};

int run_report(const ReportOptions& options) {
  using std::filesystem::weakly_canonical;
  std::vector<std::string> logs = options.logs.empty() ? report::own_logs() : options.logs;
  // A glob puts the rotated file last, but its lines came first.
  std::stable_partition(logs.begin(), logs.end(),
                        [](const std::string& log) { return log.ends_with(".1"); });
  // A prompt counts only for a session that is known.
  std::stable_partition(logs.begin(), logs.end(), [](const std::string& log) {
    return !text::contains(log, "prompts.jsonl");
  });
  report::LogReport totals;
  std::set<std::filesystem::path> read;
  for (const std::string& log : logs) {
    if (read.insert(weakly_canonical(log)).second) totals.read(log);
  }
  const Json all = totals.json();
  if (!options.html.empty()) {
    if (read.contains(weakly_canonical(options.html)))
      throw std::runtime_error("--html takes the page to write, and " + options.html +
                               " is not one.");
    write_page(options.html, report::page(all));
  }
  if (options.json) {
    print_json(all, true);
  } else if (all["sessions"].empty() && all["browser"]["tasks"] == 0) {
    std::cout << "No decisions yet. jev-autopilot doctor tells whether the guard is on.\n";
  } else if (options.html.empty()) {
    for (const std::string& line : report::headlines(all)) std::cout << wrapped(line) << '\n';
    for (const report::Table& table : report::tables(all, 20)) print_table(table);
  }
  return 0;
}

}  // namespace

void add_report(CLI::App& app, Action& action) {
  const auto options = std::make_shared<ReportOptions>();
  auto* command = app.add_subcommand("report", "Total decision logs by session and by model");
  command->add_option("LOG", options->logs, "Decision logs; yours by default");
  command->add_flag("--json", options->json, "Print every figure as JSON");
  command->add_option("--html", options->html, "Write one self-contained page with charts")
      ->type_name("FILE");
  command->footer(
      "Examples:\n  jev-autopilot report\n  jev-autopilot report runs/*.jsonl --html report.html");
  command->callback([options, &action] { action = [options] { return run_report(*options); }; });
}

}  // namespace cli
