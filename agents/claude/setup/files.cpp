#include "agents/claude/setup/files.hpp"

#include <algorithm>
#include <array>
#include <cstring>
#include <filesystem>
#include <stdexcept>

#include "agents/claude/scopes.hpp"
#include "agents/claude/setup/plugin.hpp"
#include "effects/path.hpp"
#include "os/environment.hpp"
#include "os/file.hpp"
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

// The path in one of git's one-line files, after `label`; empty if there is no such file.
std::string path_in_git_file(const std::string& file, std::string_view label = "") {
  const auto content = os::read_file(file, 4096);
  if (!content || !content->starts_with(label)) return "";
  return effects::normal_path(effects::parent_of(file),
                              text::trim(std::string_view(*content).substr(label.size())));
}

}  // namespace

std::string_view name_of(Scope scope) {
  constexpr auto kNames = std::to_array<std::string_view>({"user", "project", "local", "managed"});
  return kNames.at(static_cast<size_t>(scope));
}

std::string settings_path(Scope scope, const std::string& project) {
  if (scope == Scope::user) return effects::join_path(os::claude_directory(), "settings.json");
  if (scope == Scope::managed)
    return effects::join_path(kManagedDirectory, "managed-settings.json");
  return effects::join_path(
      project, scope == Scope::local ? ".claude/settings.local.json" : ".claude/settings.json");
}

std::string client_state_path() {
  std::string legacy = effects::join_path(os::claude_directory(), ".config.json");
  if (std::error_code absent; std::filesystem::exists(legacy, absent)) return legacy;
  const bool moved = os::variable("CLAUDE_CONFIG_DIR").starts_with('/');
  return effects::join_path(moved ? os::claude_directory() : os::home_directory(), ".claude.json");
}

std::string why_user_settings_go_unread() {
  const std::string moved(os::variable("CLAUDE_CONFIG_DIR"));
  if (!moved.empty() && !moved.starts_with('/')) {
    return "CLAUDE_CONFIG_DIR is '" + moved +
           "', which Claude Code takes from the folder of each session, so it does not read " +
           settings_path(Scope::user, "") + '.';
  }
  // 0xCC leads the UTF-8 of the combining accents.
  if (!kAccentsMatchInAnyForm && text::contains(os::claude_directory(), "\xcc")) {
    return os::claude_directory() +
           " has a combining accent in its name, and Claude Code looks for the composed spelling.";
  }
  return "";
}

std::string main_checkout(const std::string& project) {
  const std::string marker = effects::join_path(project, ".git");
  const std::string records = path_in_git_file(marker, "gitdir: ");
  // The repository must name this worktree in turn, or any folder could borrow its trust.
  if (records.empty() || path_in_git_file(records + "/gitdir") != marker) return project;
  const std::string shared = effects::parent_of(effects::parent_of(records));
  if (path_in_git_file(records + "/commondir") != shared) return project;
  return effects::base_name(shared) == ".git" ? effects::parent_of(shared) : shared;
}

ServerList server_list(Scope scope, const std::string& project) {
  if (scope == Scope::user) return {client_state_path(), {"mcpServers"}};
  if (scope == Scope::local)
    return {client_state_path(), {"projects", main_checkout(project), "mcpServers"}};
  return {scope == Scope::project ? effects::join_path(project, ".mcp.json")
                                  : effects::join_path(kManagedDirectory, "managed-mcp.json"),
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
  const std::string fragments = effects::join_path(kManagedDirectory, "managed-settings.d");
  for (const auto& name :
       os::list_directory(fragments, 1000).value_or(std::vector<std::string>())) {
    if (name.ends_with(".json") && !name.starts_with('.'))
      add(Scope::managed, effects::join_path(fragments, name));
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
  for (; !trusts_folder(client_state, folder); folder = effects::parent_of(folder)) {
    if (std::error_code absent; std::filesystem::exists(folder + "/.git", absent) || folder == "/")
      return trusts_folder(client_state, main_checkout(folder));
  }
  return true;
}

}  // namespace agents::claude
