#pragma once

#include <optional>
#include <string>
#include <vector>

#include "effects/facts.hpp"
#include "hook/git.hpp"

namespace hook {

// How a work tree differs from its last commit, at or below the relative path `part`, or anywhere
// if that is empty. Nothing if git does not say.
std::optional<std::vector<effects::Change>> read_status(Git& git, const std::string& repository,
                                                        const std::string& part);

}  // namespace hook
