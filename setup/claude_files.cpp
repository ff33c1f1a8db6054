#include "setup/claude_files.hpp"

#include <algorithm>
#include <array>
#include <cerrno>
#include <stdexcept>

#include "os/environment.hpp"
#include "os/file.hpp"
#include "policy/path.hpp"

namespace setup {
namespace {

constexpr size_t kLargestSettings = size_t{64} << 20;

}  // namespace

std::string_view name_of(Scope scope) {
  constexpr auto kNames = std::to_array<std::string_view>({"user", "project", "local", "managed"});
  return kNames.at(static_cast<size_t>(scope));
}

std::string managed_directory() {
#ifdef __APPLE__
  return "/Library/Application Support/ClaudeCode";
#else
  return "/etc/claude-code";
#endif
}

std::string settings_path(Scope scope, const std::string& project) {
  if (scope == Scope::user) return policy::join_path(os::claude_directory(), "settings.json");
  if (scope == Scope::managed) return managed_directory() + "/managed-settings.json";
  return policy::join_path(
      project, scope == Scope::local ? ".claude/settings.local.json" : ".claude/settings.json");
}

std::string client_state_path() {
  const bool moved = os::variable("CLAUDE_CONFIG_DIR").starts_with('/');
  return policy::join_path(moved ? os::claude_directory() : os::home_directory(), ".claude.json");
}

ServerList server_list(Scope scope, const std::string& project) {
  if (scope == Scope::user) return {client_state_path(), {"mcpServers"}};
  if (scope == Scope::local) return {client_state_path(), {"projects", project, "mcpServers"}};
  return {scope == Scope::project ? policy::join_path(project, ".mcp.json")
                                  : managed_directory() + "/managed-mcp.json",
          {"mcpServers"}};
}

std::optional<std::string> read_if_present(const std::string& path) {
  auto content = os::read_file(path, kLargestSettings);
  if (content || errno == ENOENT) return content;
  throw std::runtime_error(path + " cannot be read: " +
                           (errno == EFBIG ? "it is over the limit of 64 MiB" : os::last_error()));
}

JsonText read_json_file(const std::string& path) {
  std::string source = read_if_present(path).value_or("");
  try {
    return JsonText(std::move(source));
  } catch (const std::runtime_error& error) {
    throw std::runtime_error(path + " does not parse: " + error.what());
  }
}

std::vector<SettingsFile> settings_files(const std::string& folder, const std::string& project) {
  std::vector<SettingsFile> files;
  const auto add = [&](Scope scope, const std::string& path) {
    if (std::ranges::count(files, path, &SettingsFile::path) > 0) return;
    try {
      files.push_back({scope, path, read_json_file(path).root()});
    } catch (const std::runtime_error& error) {
      files.push_back({scope, path, Json::object(), error.what()});
    }
  };
  add(Scope::user, settings_path(Scope::user, project));
  // The shared file is looked for only where the session starts, the local one also at the top.
  add(Scope::project, settings_path(Scope::project, folder));
  add(Scope::local, settings_path(Scope::local, folder));
  add(Scope::local, settings_path(Scope::local, project));
  add(Scope::managed, settings_path(Scope::managed, project));
  const std::string fragments = managed_directory() + "/managed-settings.d/";
  for (const auto& name : os::list_directory(fragments, 1000).value_or(JsonPath())) {
    if (name.ends_with(".json") && !name.starts_with('.')) add(Scope::managed, fragments + name);
  }
  return files;
}

const SettingsFile* file_that_sets(const std::vector<SettingsFile>& files, std::string_view key) {
  const auto found = std::find_if(files.rbegin(), files.rend(),
                                  [&](const auto& file) { return file.content.contains(key); });
  return found == files.rend() ? nullptr : &*found;
}

bool is_trusted(const Json& client_state, std::string folder) {
  const Json& projects = text::field(client_state, "projects");
  while (!text::flag_field(text::field(projects, folder), "hasTrustDialogAccepted")) {
    if (folder == "/") return false;
    folder = policy::parent_of(folder);
  }
  return true;
}

}  // namespace setup
