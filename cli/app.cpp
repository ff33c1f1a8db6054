#include "cli/app.hpp"

#include <algorithm>
#include <iostream>

#include "cli/commands.hpp"
#include "cli/completion.hpp"

namespace cli {
namespace {

// The parser would take the first word after "launch --" for the prompt.
std::vector<std::string> take_agent_arguments(int& argc, char** argv) {
  if (argc < 2 || argv[1] != std::string_view("launch")) return {};
  char** end = argv + argc;
  char** dashes = std::find(argv, end, std::string_view("--"));
  argc = static_cast<int>(dashes - argv);
  return {dashes == end ? end : dashes + 1, end};
}

}  // namespace

int run_command_line(int argc, char** argv) {
  CLI::App app(
      "A guard for coding agents. With no command it is the hook, and reads one event;\n--agent "
      "NAME says who sent it, and --observe only logs.",
      "jev-autopilot");
  app.set_version_flag("--version", "jev-autopilot " JEV_AUTOPILOT_VERSION);
  Action action;
  add_install(app, action);
  add_doctor(app, action);
  add_review(app, action);
  add_undo(app, action);
  add_log(app, action);
  add_report(app, action);
  add_audit(app, action);
  add_launch(app, action, take_agent_arguments(argc, argv));
  add_replay(app, action);
  add_calibrate(app, action);
  add_explain(app, action);
  add_allow(app, action);
  add_deny(app, action);
  add_policy(app, action);
  add_browse(app, action);
  add_site(app, action);
  add_mcp(app, action);
  add_completion(app, action);
  app.footer(
      "Examples:\n  jev-autopilot install\n  jev-autopilot doctor\n  jev-autopilot review\n"
      "  jev-autopilot --replay fixtures/events.jsonl\nEach command has its own --help.");

  // Words that are half typed would not parse.
  if (argc > 1 && argv[1] == std::string_view("--complete")) {
    std::cout << completions(app, {argv + 2, argv + argc});
    return 0;
  }
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    // Never 2: from a hook registered with a wrong argument, that would discard the user's prompt.
    if (app.exit(error) == 0) return 0;
    if (dynamic_cast<const CLI::ExtrasError*>(&error) != nullptr &&
        (app.got_subcommand("explain") || app.got_subcommand("allow") ||
         app.got_subcommand("deny")))
      std::cerr << "Put a command that has options in quotes, as in 'rm -rf build'.\n";
    return 1;
  }
  if (action) return action();
  std::cout << app.help();
  return 0;
}

}  // namespace cli
