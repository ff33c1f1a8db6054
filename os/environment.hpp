#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

// Where things are for this user. None of the folders is created here.
namespace os {

// Empty when unset.
std::string_view variable(const char* name);

using Environment = std::map<std::string, std::string, std::less<>>;
Environment whole_environment();
std::vector<std::string> assignments_of(const Environment& environment);  // Each as NAME=VALUE.

std::string home_directory();
std::string config_directory();  // $XDG_CONFIG_HOME/jev-autopilot
std::string state_directory();   // $XDG_STATE_HOME/jev-autopilot
std::string data_directory();    // $XDG_DATA_HOME/jev-autopilot
std::string working_directory();

// This program, with links resolved.
std::string executable_path();

// The first executable of that name in the absolute folders of `search_path`; empty if none.
std::string find_program(std::string_view name, std::string_view search_path = variable("PATH"));

// The same, but never one that a project brought along, unless the project is the whole home.
std::string find_program_outside(std::string_view name, const std::string& project);

}  // namespace os
