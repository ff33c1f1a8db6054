#pragma once

#include <optional>
#include <vector>

#include "agents/claude/setup/files.hpp"

namespace agents::claude {

// Whether a key of enabledPlugins names our plugin, from any marketplace.
bool is_our_plugin(const std::string& id);

// The hooks of our Claude Code plugin, if it is installed and these settings leave it enabled.
std::optional<SettingsFile> enabled_plugin(const std::vector<SettingsFile>& files);

}  // namespace agents::claude
