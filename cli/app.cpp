#include "cli/app.hpp"

#include <iostream>

#include "cli/commands.hpp"

namespace cli {

int run_command_line(int argc, char** argv) {
  CLI::App app("A guard for Claude Code. With no arguments it is the hook, and reads one event.",
               "jev-autopilot");
  app.set_version_flag("--version", "jev-autopilot " JEV_AUTOPILOT_VERSION);
  Action action;
  add_replay(app, action);
  add_explain(app, action);
  add_policy(app, action);
  add_browse(app, action);
  add_site(app, action);
  add_mcp(app, action);

  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    // Never 2: from a hook registered with a wrong argument, that would discard the user's prompt.
    return app.exit(error) == 0 ? 0 : 1;
  }
  if (action) return action();
  std::cout << app.help();
  return 0;
}

}  // namespace cli
