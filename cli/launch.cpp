#include "setup/launch.hpp"
#include "effects/shell/printing.hpp"

#include <unistd.h>

#include <algorithm>
#include <iostream>

#include "cli/commands.hpp"
#include "jev/client.hpp"
#include "os/environment.hpp"
#include "os/process.hpp"
#include "text/strings.hpp"

namespace cli {
namespace {

struct LaunchOptions {
  std::string prompt;
  std::vector<std::string> arguments;
  bool dry_run = false;
};

std::string shell_word(const std::string& word) {
  const bool plain = !word.empty() && std::ranges::all_of(word, [](char c) {
    return text::is_word(c) || text::contains("./-=", c);
  });
  return plain ? word : effects::shell_quoted(word);
}

int run_launch(const LaunchOptions& options) {
  const std::string client = os::find_program("claude");
  if (client.empty() && !options.dry_run)
    throw std::runtime_error("claude is not on PATH. Install Claude Code first.");
  const hook::Config config = hook::load_config(hook::project_of(os::working_directory()));
  jev::Client jev(config.endpoint);
  setup::LaunchChoice choice = setup::choose_launch(options.prompt, options.arguments, config, jev);
  if (choice.servers && !options.dry_run && !setup::write_server_file(*choice.servers))
    choice = {.notes = {"Starting claude unchanged: the state folder cannot be written"}};
  // Standard output belongs to claude, whose -p output may be piped.
  for (const std::string& note : choice.notes)
    (options.dry_run ? std::cout : std::cerr) << "jev-autopilot: " << text::printable(note) << '\n';

  std::vector<std::string> words{"claude"};
  if (!choice.effort.empty()) words.insert(words.end(), {"--effort", choice.effort});
  if (choice.servers) {
    words.insert(words.end(),
                 {"--mcp-config", setup::server_file_path(*choice.servers), "--strict-mcp-config"});
  }
  words.insert(words.end(), options.arguments.begin(), options.arguments.end());
  // After "--", no option that takes a list swallows the prompt, and it cannot pass for an option.
  if (!options.prompt.empty() && (!options.arguments.empty() || options.prompt.starts_with('-')))
    words.emplace_back("--");
  if (!options.prompt.empty()) words.push_back(options.prompt);
  if (options.dry_run) {
    std::ranges::transform(words, words.begin(), shell_word);
    std::cout << text::printable(text::join(words, " ")) << '\n';
    return 0;
  }
  os::become(client, words);
  throw std::runtime_error(client + " does not start: " + os::last_error());
}

}  // namespace

void add_launch(CLI::App& app, Action& action, std::vector<std::string> for_claude) {
  const auto options = std::make_shared<LaunchOptions>();
  options->arguments = std::move(for_claude);
  auto* command = app.add_subcommand(
      "launch", "Have Jev choose the effort and the MCP servers for a task, then start claude");
  command->add_option("PROMPT", options->prompt, "The task, in quotes");
  command->add_flag("--dry-run", options->dry_run, "Print the choice and the command, and stop");
  command->footer(
      "What follows -- goes to claude, and wins over Jev's choice.\n\nExamples:\n"
      "  jev-autopilot launch 'Fix the typo in the README'\n"
      "  jev-autopilot launch --dry-run 'Find the race in the scheduler' -- --model opus");
  command->callback([options, &action] { action = [options] { return run_launch(*options); }; });
}

}  // namespace cli
