#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "effects/facts.hpp"
#include "os/git.hpp"

namespace hook {

using GitAt = std::function<os::Git(const std::string& repository)>;

// How a work tree differs from its last commit, at or below the relative path `part`, or anywhere
// if that is empty. Nothing if git does not say.
std::optional<std::vector<effects::Change>> read_status(const GitAt& git_at,
                                                        const std::string& repository,
                                                        const std::string& part);

}  // namespace hook
