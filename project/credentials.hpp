#pragma once

#include <string>
#include <vector>

namespace project {

// The files and folders where tools keep what signs the user in to a cloud, a cluster, a forge or a
// server. They need not exist.
std::vector<std::string> credential_stores(const std::string& home);

}  // namespace project
