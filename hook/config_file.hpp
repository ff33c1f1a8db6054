#pragma once

#include "hook/config.hpp"
#include "yaml/reader.hpp"

// The keys of the two configuration files; docs/configuration.md describes them. Throws
// yaml::Error.
namespace hook {

// What the user's file says about things that the environment also bears on.
struct UserChoices {
  jev::Settings jev;
  bool use_environment = true;
};

UserChoices read_user_file(const yaml::Reader& file, Config& config);
void read_project_file(const yaml::Reader& file, policy::Settings& settings);

}  // namespace hook
