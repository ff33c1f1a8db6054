// What checkpoints do not hold.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "project/protection.hpp"
#include "undo/store/call.hpp"
#include "undo/store/settings.hpp"
#include "undo/store/snapshot.hpp"

namespace undo {

bool is_gap(const State& state);  // It may be work, and is not saved.
std::vector<project::Gap> gaps_in(const Snapshot& snapshot, const std::string& project,
                                  const Limits& limits);
// The gap of a checkpoint that is missing altogether, or that holds only what the call names.
project::Gap whole_gap(project::Lack cause, std::string why = "");

// What a checkpoint of the scope would lack, if one were taken now. It writes nothing.
project::Protection preview(const Settings& settings, const Scope& scope);

// Why something is not saved, as in "larger than 100 MB (max_file_mb)".
std::string cause_of(Held cause, const Limits& limits);
// One sentence for each cause.
std::vector<std::pair<project::Lack, std::string>> describe(std::span<const project::Gap> gaps);
// "a, b, c and 4 more"
std::string some_of(const std::vector<std::string>& names);

}  // namespace undo
