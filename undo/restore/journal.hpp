#pragma once

#include <functional>
#include <string>
#include <vector>

#include "undo/store/record.hpp"
#include "undo/store/store.hpp"

namespace undo {

// The calls that changed something in the projects that `wanted` accepts, newest first. A call
// whose after-hook has not come is there with what it has changed so far; with `settle`, that is
// also stored, so that nothing done from now on is taken for its work.
std::vector<Record> journal(Store& store, const std::function<bool(const Record&)>& wanted,
                            bool settle);

// Those of the store's project: of the projects that hold that folder, of sessions started
// further down in its work tree, and of projects below it whose folder is gone.
std::vector<Record> journal_here(Store& store, bool settle);

// Whether anything in it is sure to be the call's own doing.
bool is_surely_a_change(const Record& record);

}  // namespace undo
