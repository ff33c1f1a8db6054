#pragma once

#include <optional>
#include <vector>

#include "undo/store/snapshot.hpp"
#include "undo/store/store.hpp"

namespace undo {

enum class OnConflict { fail, take_the_edit };

// The file `onto` with the edit that turned `from` into `to`, as `git merge-file` makes it. Its
// content is put in the store. Nothing unless all three are text that can be had.
std::optional<State> with_edit(Store& store, const State& onto, const State& from, const State& to,
                               const std::vector<Repository>& lenders, OnConflict conflict);

}  // namespace undo
