#pragma once

#include <functional>
#include <string>

#include "project/disk.hpp"

namespace project {

// The path nearest to `top`, and below it, that passes the test; empty if there is none among the
// first 100,000. It enters neither .git nor the folders of dependencies and build output.
std::string find_below(Disk& disk, const std::string& top,
                       const std::function<bool(const std::string&)>& test);

}  // namespace project
