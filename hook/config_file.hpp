#pragma once

#include "hook/config.hpp"
#include "policy/yaml_reader.hpp"

// The keys of the two configuration files; docs/configuration.md describes them. Throws YamlError.
namespace hook {

// What the user's file says about things that the environment also bears on.
struct UserChoices {
  jev::Settings jev;
  bool use_environment = true;
};

UserChoices read_user_file(const policy::YamlReader& file, Config& config);
void read_project_file(const policy::YamlReader& file, policy::Settings& settings);

}  // namespace hook
