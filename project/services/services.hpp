#pragma once

#include <vector>

#include "project/services/service.hpp"
#include "project/services/variables.hpp"

namespace project {

// The databases and live services that a run would use, by the project's own settings.
std::vector<Service> services_of(Disk& disk, const Run& run);

// Whether docker talks to a daemon on this machine.
bool has_local_docker(Disk& disk, const std::string& home);

// Works out whether a service that a command names is on this machine.
void locate(Disk& disk, Service& service);

}  // namespace project
