#include <unistd.h>

#include "browser/failure.hpp"
#include "browser/server/mcp_server.hpp"
#include "browser/server/signals.hpp"
#include "cli/browse_call.hpp"
#include "cli/commands.hpp"
#include "hook/grants.hpp"
#include "os/environment.hpp"

namespace cli {
namespace {

void admit_by_grant(browser::ToolRequest& call, const Json& meta) {
  const auto grant =
      hook::claim_grant(os::state_directory(), text::string_field(meta, "claudecode/toolUseId"),
                        name_of(call.tool), call.arguments);
  if (!grant) {
    throw browser::Failure(
        "refused: the jev-autopilot hook left no grant for this call, so it is not approved. The "
        "hook is not installed, or only observes; `jev-autopilot doctor` says which");
  }
  using Kind = browser::Permit::Kind;
  call.permit = {grant->asked ? Kind::asked : Kind::routine,
                 {grant->origins.begin(), grant->origins.end()},
                 grant->files,
                 grant->attended};
  call.setup = browser_setup();
}

}  // namespace

void add_mcp(CLI::App& app, Action& action) {
  app.add_subcommand("mcp", "Serve the browser tools to Claude Code")
      ->footer(
          "Example, which install does for you:\n  claude mcp add jev-autopilot -- jev-autopilot "
          "mcp")
      ->callback([&action] {
        action = [] {
          browser::catch_signals();
          browser::ToolRunner runner(log_browser_event);
          browser::serve_mcp(STDIN_FILENO, STDOUT_FILENO, runner, admit_by_grant);
          return 0;
        };
      });
}

}  // namespace cli
