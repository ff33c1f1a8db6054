#include "cli/agent_option.hpp"

namespace cli {

void add_agent_option(CLI::App& command, const agents::Agent*& chosen) {
  chosen = &agents::usual_agent();
  command
      .add_option_function<std::string>(
          "--agent", [&chosen](const std::string& name) { chosen = agents::named(name); },
          "Which coding agent")
      ->transform(CLI::IsMember(agents::agent_names(), CLI::ignore_case))
      ->default_str(std::string(chosen->name()));
}

}  // namespace cli
