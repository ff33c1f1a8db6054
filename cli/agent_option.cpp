#include "cli/agent_option.hpp"

#include "setup/other_agents.hpp"

namespace cli {

void add_agent_option(CLI::App& command, const agents::Registration*& chosen) {
  std::vector<std::string> names{"claude"};
  for (const agents::Registration* agent : setup::other_registrations())
    names.emplace_back(agent->traits().name);
  command
      .add_option_function<std::string>(
          "--agent", [&chosen](const std::string& name) { chosen = setup::registration_of(name); },
          "Which coding agent")
      ->transform(CLI::IsMember(names, CLI::ignore_case))
      ->default_str("claude");
}

}  // namespace cli
