#include "setup/doctor.hpp"

#include <iostream>

#include "agents/all/registrations.hpp"
#include "cli/agent_option.hpp"
#include "cli/commands.hpp"
#include "cli/terminal.hpp"
#include "text/strings.hpp"

namespace cli {
namespace {

using CheckLevel = setup::Check::Level;

void print_check(const setup::Check& check) {
  constexpr size_t kIndent = 16;
  std::cout << (check.level == CheckLevel::ok        ? painted("ok   ", Colour::green)
                : check.level == CheckLevel::warning ? painted("warn ", Colour::yellow)
                                                     : painted("FAIL ", Colour::red))
            << std::left << std::setw(kIndent - 5) << check.topic << wrapped(check.finding, kIndent)
            << '\n';
  if (!check.fix.empty())
    std::cout << std::string(kIndent, ' ') << wrapped("Fix: " + check.fix, kIndent) << '\n';
  std::cout.flush();
}

int run_doctor(const agents::Registration& agent, bool json) {
  Json checks = Json::array();
  size_t warnings = 0;
  bool in_force = true;
  const auto report = [&](const setup::Check& check) {
    warnings += check.level == CheckLevel::warning ? 1 : 0;
    in_force = in_force && check.level != CheckLevel::failure;
    if (!json) return print_check(check);
    checks.push_back({{"level", check.level == CheckLevel::ok        ? "ok"
                                : check.level == CheckLevel::warning ? "warning"
                                                                     : "failure"},
                      {"topic", check.topic},
                      {"finding", check.finding},
                      {"fix", check.fix}});
  };
  setup::examine(agent, report);
  if (json) {
    print_json({{"in_force", in_force}, {"checks", checks}}, true);
  } else if (in_force) {
    std::cout << '\n'
              << painted("The guard is in force", Colour::green)
              << (warnings == 0 ? "" : ", with " + text::count_of(warnings, "warning")) << ".\n";
    if (!agent.traits().caveat.empty()) std::cout << agent.traits().caveat << '\n';
  } else {
    std::cout << '\n' << painted("The guard is NOT in force.", Colour::red) << '\n';
  }
  return in_force ? 0 : 1;
}

}  // namespace

void add_doctor(CLI::App& app, Action& action) {
  auto* command = app.add_subcommand(
      "doctor", "Check that a session started here would be guarded. Exit 1 if not");
  const auto* json = command->add_flag("--json")->description("Print the findings as JSON");
  const auto agent = std::make_shared<const agents::Agent*>();
  add_agent_option(*command, *agent);
  command->footer("Examples:\n  jev-autopilot doctor\n  jev-autopilot doctor --json");
  command->callback([agent, json, &action] {
    action = [agent, json] {
      return run_doctor(agents::registration_of(**agent), json->count() > 0);
    };
  });
}

}  // namespace cli
