#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "setup/json_text.hpp"

// Where Claude Code keeps its settings and its MCP servers.
namespace setup {

// Ordered: a later scope outranks an earlier one.
enum class Scope { user, project, local, managed };

inline constexpr std::string_view kProgramName = "jev-autopilot";

std::string_view name_of(Scope scope);
std::string settings_path(Scope scope, const std::string& project);
std::string client_state_path();  // ~/.claude.json
std::string managed_directory();

// The object that maps the names of a scope's MCP servers to their definitions.
struct ServerList {
  std::string file;
  JsonPath path;
};

ServerList server_list(Scope scope, const std::string& project);

// Nothing if the file does not exist. These throw std::runtime_error, naming the file, if it cannot
// be read or parsed.
std::optional<std::string> read_if_present(const std::string& path);
JsonText read_json_file(const std::string& path);

struct SettingsFile {
  Scope scope;
  std::string path;
  Json content;
  std::string fault;  // Why it cannot be read; Claude Code then ignores all of it.
};

// The files that a session started in `folder` of `project` reads, weakest first.
std::vector<SettingsFile> settings_files(const std::string& folder, const std::string& project);

// The strongest file that sets this top-level key; null if none does.
const SettingsFile* file_that_sets(const std::vector<SettingsFile>& files, std::string_view key);

// Whether the user has accepted Claude Code's trust dialog for `folder` or one above it.
bool is_trusted(const Json& client_state, std::string folder);

}  // namespace setup
