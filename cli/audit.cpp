#include "report/audit.hpp"

#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <iostream>

#include "cli/agent_option.hpp"
#include "cli/commands.hpp"
#include "cli/terminal.hpp"
#include "os/environment.hpp"
#include "os/file.hpp"
#include "report/views.hpp"
#include "text/json.hpp"
#include "text/strings.hpp"

namespace cli {
namespace {

struct AuditOptions {
  std::vector<std::string> paths;
  const agents::Agent* agent = nullptr;
  size_t top = 15;
  bool json = false;
};

constexpr std::string_view kAuditCaveat =
    "Files, git and rules are as they are today, not as they were at the time, so a verdict may "
    "differ from the one the guard would have given then. Jev was not asked.";

// On standard error: one line redrawn on a terminal, and a line now and then anywhere else.
class AuditProgress {
 public:
  explicit AuditProgress(const std::vector<std::string>& files) {
    std::error_code unsized;
    for (const std::string& file : files) {
      const auto size = std::filesystem::file_size(file, unsized);
      total_ += unsized ? 0 : size;
    }
  }

  void advance(size_t bytes) {
    using namespace std::chrono_literals;
    done_ += bytes;
    if (os::Clock::now() - shown_ < (terminal_ ? 200ms : 5000ms)) return;
    shown_ = os::Clock::now();
    std::cerr << "Read " << done_ / 1'000'000 << " of " << std::max(done_, total_) / 1'000'000
              << " MB" << (terminal_ ? '\r' : '\n');
  }

  void clear() const { std::cerr << (terminal_ ? "\x1b[K" : ""); }

 private:
  bool terminal_ = isatty(STDERR_FILENO) != 0;
  size_t total_ = 0;
  size_t done_ = 0;
  os::Clock::time_point shown_ = os::Clock::now();
};

const char* fate_of_routine(policy::Approvals approvals) {
  return approvals == policy::Approvals::local ? "approve"
         : approvals == policy::Approvals::jev ? "approve, once Jev confirms"
                                               : "leave it to the agent";
}

void print_audit(const Json& all, policy::Approvals approvals) {
  const auto count = [&](const char* key) { return all[key].get<size_t>(); };
  report::Table classes{text::count_of(count("calls"), "call") + " in " +
                            text::count_of(count("transcripts"), "transcript"),
                        {"class", "the guard would", "calls", "share"},
                        2};
  for (const auto& [name, fate] : {std::pair{"routine", fate_of_routine(approvals)},
                                   {"unknown", "let Jev or you decide"},
                                   {"risky", "ask you"},
                                   {"forbidden", "deny"}}) {
    classes.rows.push_back(
        {name, fate, report::figure(all, name), report::percent(count(name), count("calls"))});
  }
  std::cout << wrapped(kAuditCaveat) << '\n';
  if (count("skipped_lines") > 0)
    std::cout << "Skipped " << text::count_of(count("skipped_lines"), "unreadable line") << ".\n";
  print_table(classes);
  if (!all["stopped"].empty())
    print_table(report::rule_table("Would have been stopped", all["stopped"]));
  report::Table trust{"Trust that would make unknown calls routine", {"command", "calls"}};
  for (const auto& [name, times] : all["trust"].items())
    trust.rows.push_back({"jev-autopilot install --trust " + name, times.dump()});
  if (!trust.rows.empty()) print_table(trust);
  if (text::string_field(all, "rules").empty()) return;
  std::cout << '\n'
            << painted("Rules that would approve the commonest unknown calls", Colour::bold) << '\n'
            << wrapped("Paste those that are harmless with any further arguments into " +
                       hook::user_config_file().path + ':')
            << "\n\n"
            << text::string_field(all, "rules");
}

int run_audit(const AuditOptions& options) {
  const agents::Agent& agent = *options.agent;
  const std::string own = agent.transcript_folder();
  std::vector<std::string> paths = options.paths;
  if (paths.empty() && std::filesystem::exists(own)) paths.push_back(own);
  const std::vector<std::string> files = report::find_transcripts(paths);
  if (files.empty()) {
    std::cerr << "No transcripts in "
              << text::printable(paths.empty() ? own : text::join(paths, ", ")) << ".\n";
    if (!options.json) return 0;
  }
  const hook::Config config = hook::make_config(hook::user_config_file(), {}, os::variable);
  for (const auto& error : config.errors) std::cerr << text::printable(error) << '\n';
  report::Audit audit(agent);
  AuditProgress progress(files);
  int status = 0;
  for (const std::string& file : files) {
    try {
      audit.read(file, [&](size_t bytes) { progress.advance(bytes); });
    } catch (const std::runtime_error& error) {
      std::cerr << "jev-autopilot: " << text::printable(error.what()) << '\n';
      status = 1;
    }
  }
  progress.clear();
  Json all = audit.json(options.top);
  if (all["transcripts"] == 0 && !options.paths.empty() && status == 0)
    throw std::runtime_error(
        "no " + std::string(agent.title()) +
        " transcript is among these. For another agent's, use --agent, and for a log, report.");
  all["note"] = kAuditCaveat;
  if (options.json) {
    print_json(all, true);
  } else {
    print_audit(all, config.settings.approvals);
  }
  return status;
}

}  // namespace

void add_audit(CLI::App& app, Action& action) {
  const auto options = std::make_shared<AuditOptions>();
  auto* command = app.add_subcommand(
      "audit", "Show what the guard would have done in past sessions. Offline and read-only");
  command->add_option("TRANSCRIPT", options->paths, "Files or folders; all of yours by default");
  add_agent_option(*command, options->agent);
  command->add_option("--top", options->top, "How many rules to suggest")
      ->check(CLI::Range(0, 1000))
      ->capture_default_str();
  command->add_flag("--json", options->json, "Print JSON");
  command->footer("Examples:\n  jev-autopilot audit\n  jev-autopilot audit --top 30");
  command->callback([options, &action] { action = [options] { return run_audit(*options); }; });
}

}  // namespace cli
