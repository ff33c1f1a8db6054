#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "agents/json_text.hpp"
#include "agents/registration/examination.hpp"
#include "agents/registration/settings_file.hpp"
#include "os/environment.hpp"

// Where Claude Code keeps its settings and its MCP servers, and how it reads them.
namespace agents::claude {

std::string settings_path(Scope scope, const std::string& project);
std::string client_state_path();  // ~/.claude.json

// Why Claude Code would look for the user's settings somewhere else; empty if it would not.
std::string why_user_settings_go_unread();

// The folder under which Claude Code files a project: for a git worktree, the main checkout.
std::string main_checkout(const std::string& project);

// The object that maps the names of a scope's MCP servers to their definitions.
struct ServerList {
  std::string file;
  JsonPath path;
};

ServerList server_list(Scope scope, const std::string& project);

// A missing file is an empty object. Throws std::runtime_error, naming the file, if it cannot be
// read or parsed.
JsonText read_json_file(const std::string& path);

struct SettingsFile {
  Scope scope;
  std::string path;
  Json content;
  std::string fault;   // Why it cannot be read; Claude Code then applies none of it.
  std::string plugin;  // For the hooks of our plugin, its folder.
};

// The files that a session started in `folder` of `project` reads, weakest first, and then the
// hooks of our plugin.
std::vector<SettingsFile> settings_files(const std::string& folder, const std::string& project);

// The file whose disableAllHooks holds; null if hooks are on.
const SettingsFile* file_that_disables_hooks(const std::vector<SettingsFile>& files);

// The managed file that switches this restriction on, for hooks if it lists subjects; null if it is
// off once they are merged.
const SettingsFile* file_that_restricts(const std::vector<SettingsFile>& files,
                                        std::string_view key);

using os::Environment;

Environment variables_in(const Json& settings);
bool is_switched_on(const Environment& environment, std::string_view name);

// Whether the user has accepted Claude Code's trust dialog for this very folder.
bool trusts_folder(const Json& client_state, const std::string& folder);

// Or for one above it. Trust does not reach into a repository from outside.
bool is_trusted(const Json& client_state, std::string folder);

}  // namespace agents::claude
