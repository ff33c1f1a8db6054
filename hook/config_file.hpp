#pragma once

#include "hook/config.hpp"
#include "yaml/reader.hpp"

// The keys of the three configuration files; docs/configuration.md describes them. Throws
// yaml::Error.
namespace hook {

// What the user's file says about things that the environment or another file also bears on.
struct UserChoices {
  jev::Settings jev;
  bool use_environment = true;
};

// They are read in this order. The last can only tighten, and so can a project's until `accepted`.
UserChoices read_user_file(const yaml::Reader& file, const std::string& project, Config& config);
void read_project_file(const yaml::Reader& file, bool accepted, Config& config);
void read_system_file(const yaml::Reader& file, UserChoices& choices, Config& config);

}  // namespace hook
