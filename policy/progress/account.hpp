// Progress in words.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "policy/progress/claims.hpp"
#include "policy/progress/progress.hpp"

namespace policy {

enum class Checks { none, passed, failed, stale };

// An unknown result is `none`.
Checks checks_of(const Progress& progress);
std::string_view name_of(Checks checks);
std::string checks_in_words(const Progress& progress);  // "Tests last passed before 3 later edits."

std::vector<Weakening> weakened_in(const Turn& turn);

// "7 files changed. Tests passed. 1 test skipped." Empty if the turn has changed nothing.
std::string account_of(const Progress& progress);

bool contradicts(const Progress& progress, Claim claim);

}  // namespace policy
