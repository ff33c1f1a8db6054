// What `allow`, `deny` and `policy check` share about the user's own rules.
#pragma once

#include <string>

#include "hook/config.hpp"
#include "setup/config_edit.hpp"

namespace cli {

// The project of the current folder. With `here`, throws if that is no project.
std::string project_for_rule(bool here);

void save(const setup::ConfigEdit& file);  // And says what was added.

// A sentence for each of the user's rules that is meant for files of this project and matches none.
std::vector<std::string> idle_path_rules(const hook::Config& config, const std::string& project);

}  // namespace cli
