#pragma once

#include <optional>
#include <string>
#include <vector>

#include "agents/agent.hpp"
#include "effects/facts.hpp"
#include "jev/endpoint.hpp"
#include "policy/settings.hpp"
#include "undo/store/settings.hpp"

namespace hook {

inline constexpr std::string_view kProjectFile = ".jev-autopilot.yaml";

// The user's file, the project's file and the environment, taken together.
struct Config {
  policy::Settings settings;
  jev::Endpoint endpoint;
  undo::Limits undo;
  std::string key_file;
  std::string browser_executable;
  bool observe = false;
  bool uses_environment = true;
  bool user_file_broken = false;  // The endpoint may then not be the one meant, so none is used.

  std::vector<std::string> errors;     // While there is one, nothing is approved.
  std::vector<std::string> warnings;   // Values that were ignored.
  std::vector<std::string> overrides;  // Variables in force.
};

struct ConfigFile {
  std::string path;
  std::optional<std::string> text =
      "";  // Empty if it does not exist; nothing if it cannot be read.
};

ConfigFile read_config_file(std::string path);
ConfigFile user_config_file();
// The project's own file or, for a session started in a subfolder, that of the work tree's top.
ConfigFile project_config_file(const std::string& project);

// Never throws: a fault in a file becomes one of `errors`.
Config make_config(const ConfigFile& user, const ConfigFile& project,
                   const jev::Variables& variable);

// What the hook would use for a session in `project`.
Config load_config(const std::string& project);

// A repository of dotfiles in the home folder does not count.
std::optional<std::string> top_of_work_tree(std::string folder);

// The folder that the agent names, else the top of the work tree that holds `cwd`, else `cwd`.
std::string project_of(const std::string& cwd);

effects::Places live_places(const std::string& project, const Config& config,
                            const agents::Agent& agent = agents::claude_code());

}  // namespace hook
