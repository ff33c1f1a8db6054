#pragma once

#include <optional>
#include <string>
#include <vector>

#include "agents/agent.hpp"
#include "effects/facts.hpp"
#include "jev/endpoint.hpp"
#include "policy/settings/settings.hpp"
#include "undo/store/settings.hpp"

namespace hook {

inline constexpr std::string_view kProjectFile = ".jev-autopilot.yaml";
inline constexpr std::string_view kSystemFile = "/etc/jev-autopilot/config.yaml";

// The three files and the environment, taken together.
struct Config {
  policy::Settings settings;
  jev::Endpoint endpoint;
  undo::Limits undo;
  std::string key_file;
  std::string browser_executable;
  std::vector<std::string> notify;  // A program and its first arguments.
  bool observe = false;
  bool names_approver = false;  // The user's file says who approves.
  bool uses_environment = true;
  bool user_file_broken = false;  // The endpoint may then not be the one meant, so none is used.

  std::vector<std::string> errors;      // While there is one, nothing is approved.
  std::vector<std::string> warnings;    // Values that were ignored.
  std::vector<std::string> overrides;   // Variables in force.
  std::vector<std::string> loosenings;  // What the project's file does, or would do once accepted.
};

struct ConfigFile {
  std::string path;
  std::optional<std::string> text =
      "";  // Empty if it does not exist; nothing if it cannot be read.

  // Of a project's file: the folder of the session, and whether the user accepted this very text.
  std::string project;
  bool accepted = false;

  std::string misnamed;  // In place of the missing file, one that ends in .yml.
};

ConfigFile read_config_file(std::string path);
ConfigFile user_config_file();
ConfigFile system_config_file();
// The project's own file or, for a session started in a subfolder, that of the work tree's top.
ConfigFile project_config_file(const std::string& project);

// The file that holds the digest of what the user accepted at `path`.
std::string acceptance_path(const std::string& path);

// Never throws: a fault in a file becomes one of `errors`.
Config make_config(const ConfigFile& user, const ConfigFile& project,
                   const jev::Variables& variable, const ConfigFile& system = {});

// A sentence for the user, if even a routine call would not be approved; else empty.
std::string why_nothing_is_approved(const Config& config);

// What the hook would use for a session in `project`.
Config load_config(const std::string& project);

// A repository of dotfiles in the home folder does not count.
std::optional<std::string> top_of_work_tree(const std::string& folder);

// The folder that the agent names, else the top of the work tree that holds `cwd`, else `cwd`.
std::string project_of(const std::string& cwd);

effects::Places live_places(const std::string& project, const Config& config,
                            const agents::Agent& agent = agents::usual_agent());

}  // namespace hook
