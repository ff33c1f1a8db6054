#pragma once

#include <optional>
#include <string>
#include <vector>

#include "undo/store/settings.hpp"
#include "undo/store/snapshot.hpp"

// What checkpoints do not hold.
namespace undo {

// Whether a checkpoint that has `path` as a target would hold all of it, bar the likes of
// node_modules inside it. It reads no file and writes nothing. A missing path is covered; a very
// full folder is not.
bool covers(const Settings& settings, const std::string& path);

struct Gap {
  Held cause = Held::unwanted;     // `unwanted` stands for a project that is too wide.
  std::vector<std::string> names;  // Seen from the project.
};

bool is_gap(const State& state);  // It may be work, and is not saved.
std::vector<Gap> gaps_in(const Snapshot& snapshot, const std::string& project);

// For the project as it is now, and a store whose disk is full. It saves nothing.
std::vector<Gap> gaps_of_project(const Settings& settings);

// Why something is not saved, as in "it is larger than 100 MB (max_file_mb)".
std::string cause_of(Held cause, const Limits& limits);

// One sentence.
std::string describe(const Gap& gap, const Limits& limits);

// "a, b, c and 4 more"
std::string some_of(const std::vector<std::string>& names);

}  // namespace undo
