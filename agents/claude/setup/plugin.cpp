#include "agents/claude/setup/plugin.hpp"

#include <map>
#include <stdexcept>

#include "agents/claude/scopes.hpp"
#include "os/path.hpp"
#include "text/json.hpp"

namespace agents::claude {
namespace {

// A plugin from a marketplace that is a folder runs in place; any other runs from the cache.
std::string folder_of_plugin(const std::string& id) {
  const std::string records = claude::user_folder() + "/plugins/";
  const Json installed = read_json_file(records + "installed_plugins.json").at({"plugins", id});
  if (!installed.is_array() || installed.empty()) return "";
  const Json source = read_json_file(records + "known_marketplaces.json")
                          .at({id.substr(id.find('@') + 1), "source"});
  const std::string& marketplace = text::string_field(source, "path");
  const Json listed = text::string_field(source, "source") == "directory"
                          ? read_json_file(marketplace + "/.claude-plugin/marketplace.json").root()
                          : Json();
  for (const Json& plugin : text::field(listed, "plugins")) {
    const std::string& relative = text::string_field(plugin, "source");
    if (text::string_field(plugin, "name") == kProgramName && !relative.empty())
      return os::normal_path(marketplace, relative);
  }
  return text::string_field(installed[0], "installPath");
}

}  // namespace

bool is_our_plugin(const std::string& id) {
  return id.starts_with(std::string(kProgramName) + '@');
}

std::optional<SettingsFile> enabled_plugin(const std::vector<SettingsFile>& files) {
  std::map<std::string, bool> plugins;
  for (const SettingsFile& file : files) {
    for (const auto& [id, value] : text::field(file.content, "enabledPlugins").items()) {
      if (is_our_plugin(id)) plugins[id] = value == true;
    }
  }
  for (const auto& [id, enabled] : plugins) {
    if (!enabled) continue;
    SettingsFile plugin{Scope::user, id};
    try {
      plugin.plugin = folder_of_plugin(id);
      if (plugin.plugin.empty()) continue;
      plugin.path = plugin.plugin + "/hooks/hooks.json";
      plugin.content = read_json_file(plugin.path).root();
      // A client drops a whole file for one event that it does not know, so the newest has its own.
      plugin.content.merge_patch(read_json_file(plugin.plugin + "/hooks/skills.json").root());
    } catch (const std::runtime_error& error) {
      plugin.fault = error.what();
    }
    return plugin;
  }
  return std::nullopt;
}

}  // namespace agents::claude
