#include "agents/claude/setup/files.hpp"

#include <algorithm>
#include <array>
#include <cstring>
#include <filesystem>
#include <stdexcept>

#include "agents/claude/scopes.hpp"
#include "agents/claude/setup/plugin.hpp"
#include "os/environment.hpp"
#include "os/file.hpp"
#include "os/path.hpp"
#include "project/disk.hpp"
#include "project/repository.hpp"
#include "text/json.hpp"
#include "text/strings.hpp"

namespace agents::claude {
namespace {

constexpr size_t kLargestSettings = size_t{2} << 20;  // Claude Code skips a larger file unread.

#ifdef __APPLE__
constexpr bool kAccentsMatchInAnyForm = true;
#else
constexpr bool kAccentsMatchInAnyForm = false;
#endif

JsonText parsed_file(const std::string& path, std::string source) {
  try {
    return JsonText(std::move(source));
  } catch (const std::runtime_error& error) {
    throw std::runtime_error(path + " does not parse: " + error.what());
  }
}

// Claude Code takes little-endian UTF-16 too, and replaces bytes that are not UTF-8. Such a file
// is not edited, but what it sets counts.
Json read_settings(const std::string& path) {
  std::string bytes = read_if_present(path).value_or("");
  if (bytes.size() > kLargestSettings)
    throw std::runtime_error(path + " is over Claude Code's limit of 2 MiB");
  if (bytes.starts_with("\xff\xfe")) {
    std::u16string wide(bytes.size() / 2, u'\0');
    std::memcpy(wide.data(), bytes.data(), wide.size() * 2);
    bytes = std::filesystem::path(wide).string();
  } else if (!bytes.starts_with("\xfe\xff")) {
    bytes = as_valid_utf8(bytes);
  }
  return parsed_file(path, std::move(bytes)).root();
}

}  // namespace

std::string settings_path(Scope scope, const std::string& project) {
  if (scope == Scope::user) return os::join_path(claude::user_folder(), "settings.json");
  if (scope == Scope::managed) return os::join_path(kManagedDirectory, "managed-settings.json");
  return os::join_path(
      project, scope == Scope::local ? ".claude/settings.local.json" : ".claude/settings.json");
}

std::string client_state_path() {
  std::string legacy = os::join_path(claude::user_folder(), ".config.json");
  if (std::error_code absent; std::filesystem::exists(legacy, absent)) return legacy;
  const bool moved = os::variable("CLAUDE_CONFIG_DIR").starts_with('/');
  return os::join_path(moved ? claude::user_folder() : os::home_directory(), ".claude.json");
}

std::string why_user_settings_go_unread() {
  const std::string moved(os::variable("CLAUDE_CONFIG_DIR"));
  if (!moved.empty() && !moved.starts_with('/')) {
    return "CLAUDE_CONFIG_DIR is '" + moved +
           "', which Claude Code takes from the folder of each session, so it does not read " +
           settings_path(Scope::user, "") + '.';
  }
  // 0xCC leads the UTF-8 of the combining accents.
  if (!kAccentsMatchInAnyForm && text::contains(claude::user_folder(), "\xcc")) {
    return claude::user_folder() +
           " has a combining accent in its name, and Claude Code looks for the composed spelling.";
  }
  return "";
}

std::string main_checkout(const std::string& project) {
  return project::main_checkout_of(project::real_disk(), project);
}

ServerList server_list(Scope scope, const std::string& project) {
  if (scope == Scope::user) return {client_state_path(), {"mcpServers"}};
  if (scope == Scope::local)
    return {client_state_path(), {"projects", main_checkout(project), "mcpServers"}};
  return {scope == Scope::project ? os::join_path(project, ".mcp.json")
                                  : os::join_path(kManagedDirectory, "managed-mcp.json"),
          {"mcpServers"}};
}

JsonText read_json_file(const std::string& path) {
  return parsed_file(path, read_if_present(path).value_or(""));
}

std::vector<SettingsFile> settings_files(const std::string& folder, const std::string& project) {
  std::vector<SettingsFile> files;
  const auto add = [&](Scope scope, const std::string& path) {
    if (std::ranges::count(files, path, &SettingsFile::path) > 0) return;
    try {
      files.push_back({scope, path, read_settings(path)});
    } catch (const std::runtime_error& error) {
      files.push_back({scope, path, Json::object(), error.what()});
    }
  };
  add(Scope::user, settings_path(Scope::user, project));
  // The shared file is looked for only where the session starts, the local one also at the top.
  add(Scope::project, settings_path(Scope::project, folder));
  add(Scope::local, settings_path(Scope::local, folder));
  add(Scope::local, settings_path(Scope::local, main_checkout(project)));
  add(Scope::managed, settings_path(Scope::managed, project));
  const std::string fragments = os::join_path(kManagedDirectory, "managed-settings.d");
  for (const auto& name :
       os::list_directory(fragments, 1000).value_or(std::vector<std::string>())) {
    if (name.ends_with(".json") && !name.starts_with('.'))
      add(Scope::managed, os::join_path(fragments, name));
  }
  if (auto plugin = enabled_plugin(files)) files.push_back(std::move(*plugin));
  return files;
}

// The strongest file counts, except that a project's shared one cannot turn hooks back on.
const SettingsFile* file_that_disables_hooks(const std::vector<SettingsFile>& files) {
  const SettingsFile* found = nullptr;
  for (const SettingsFile& file : files) {
    const Json& value = text::field(file.content, "disableAllHooks");
    if (value == true) found = &file;
    if (value == false && file.scope != Scope::project) found = nullptr;
  }
  return found;
}

// A later file replaces a value, but adds to a list. A value of the wrong type restricts.
const SettingsFile* file_that_restricts(const std::vector<SettingsFile>& files,
                                        std::string_view key) {
  const SettingsFile* found = nullptr;
  for (const SettingsFile& file : files) {
    const Json& value = text::field(file.content, key);
    if (file.scope != Scope::managed || value.is_null()) continue;
    if (!value.is_array()) {
      found = value == false || value == "false" ? nullptr : &file;
    } else if (std::ranges::count(text::strings_field(file.content, key), "hooks") > 0) {
      found = &file;
    } else if (found != nullptr && !text::field(found->content, key).is_array()) {
      found = nullptr;
    }
  }
  return found;
}

Environment variables_in(const Json& settings) {
  Environment variables;
  for (const auto& [name, value] : text::field(settings, "env").items())
    variables[name] = value.is_string() ? value.get<std::string>() : text::dump(value);
  return variables;
}

bool is_switched_on(const Environment& environment, std::string_view name) {
  const auto found = environment.find(name);
  return found != environment.end() &&
         text::one_of(text::lower(text::trim(found->second)), "1 true yes on");
}

bool trusts_folder(const Json& client_state, const std::string& folder) {
  const Json& entry = text::field(text::field(client_state, "projects"), folder);
  return text::flag_field(entry, "hasTrustDialogAccepted");
}

bool is_trusted(const Json& client_state, std::string folder) {
  for (; !trusts_folder(client_state, folder); folder = os::parent_of(folder)) {
    if (std::error_code absent; std::filesystem::exists(folder + "/.git", absent) || folder == "/")
      return trusts_folder(client_state, main_checkout(folder));
  }
  return true;
}

}  // namespace agents::claude
