#pragma once

#include <CLI/CLI.hpp>
#include <functional>

// Each file adds its subcommand to the parser. The one the user chose sets `action`, whose result
// is the exit status. An exception from it is printed on one line, with status 1.
namespace cli {

using Action = std::function<int()>;

void add_install(CLI::App& app, Action& action);
void add_doctor(CLI::App& app, Action& action);
void add_undo(CLI::App& app, Action& action);
void add_review(CLI::App& app, Action& action);
void add_log(CLI::App& app, Action& action);
void add_report(CLI::App& app, Action& action);
void add_audit(CLI::App& app, Action& action);
void add_launch(CLI::App& app, Action& action, std::vector<std::string> for_agent);
void add_replay(CLI::App& app, Action& action);
void add_calibrate(CLI::App& app, Action& action);
void add_explain(CLI::App& app, Action& action);
void add_allow(CLI::App& app, Action& action);
void add_deny(CLI::App& app, Action& action);
void add_policy(CLI::App& app, Action& action);
void add_browse(CLI::App& app, Action& action);
void add_site(CLI::App& app, Action& action);
void add_mcp(CLI::App& app, Action& action);
void add_completion(CLI::App& app, Action& action);

}  // namespace cli
