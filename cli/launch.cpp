#include "agents/launch.hpp"

#include <unistd.h>

#include <algorithm>
#include <iostream>

#include "cli/commands.hpp"
#include "hook/config.hpp"
#include "jev/client.hpp"
#include "os/environment.hpp"
#include "os/file.hpp"
#include "os/process.hpp"
#include "text/strings.hpp"

namespace cli {
namespace {

struct LaunchOptions {
  std::string prompt;
  std::vector<std::string> arguments;
  bool dry_run = false;
};

int run_launch(const LaunchOptions& options) {
  const agents::Agent& agent = agents::usual_agent();
  const std::string client = os::find_program(agent.name());
  if (client.empty() && !options.dry_run)
    throw std::runtime_error(
        std::string(agent.name()).append(" is not on PATH. Install ").append(agent.title()) +
        " first.");
  const std::string project = hook::project_of(os::working_directory());
  const hook::Config config = hook::load_config(project);
  const std::string obstacle = config.observe             ? "the guard only observes"
                               : !config.errors.empty()   ? config.errors[0]
                               : config.endpoint.usable() ? ""
                                                          : "there is no Jev key";
  jev::Client jev(config.endpoint);
  auto [words, notes] = agents::choose_launch(
      {options.prompt, options.arguments, project, obstacle, config.uses_environment,
       options.dry_run, config.settings.secrets, config.endpoint.limits},
      jev);
  // Standard output belongs to the agent, and may be piped.
  for (const std::string& note : notes)
    (options.dry_run ? std::cout : std::cerr) << "jev-autopilot: " << text::printable(note) << '\n';
  if (options.dry_run) {
    std::ranges::transform(words, words.begin(), text::shell_quoted);
    std::cout << text::printable(text::join(words, " ")) << '\n';
    return 0;
  }
  os::become(client, words);
  throw std::runtime_error(client + " does not start: " + os::last_error());
}

}  // namespace

void add_launch(CLI::App& app, Action& action, std::vector<std::string> for_agent) {
  const auto options = std::make_shared<LaunchOptions>();
  options->arguments = std::move(for_agent);
  auto* command = app.add_subcommand(
      "launch", "Have Jev choose the effort and the MCP servers for a task, then start the agent");
  command->add_option("PROMPT", options->prompt, "The task, in quotes");
  command->add_flag("--dry-run", options->dry_run, "Print the choice and the command, and stop");
  command->footer(
      "What follows -- goes to the agent, and wins over Jev's choice.\n\nExamples:\n"
      "  jev-autopilot launch 'Fix the typo in the README'\n"
      "  jev-autopilot launch --dry-run 'Find the race in the scheduler' -- --model opus");
  command->callback([options, &action] { action = [options] { return run_launch(*options); }; });
}

}  // namespace cli
