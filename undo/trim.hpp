#pragma once

#include "undo/store/settings.hpp"

namespace undo {

// Holds the store to its size and age. Old versions of large files go first and deleted work last,
// and the project's next hook says what went. If another process is using the store, that is left
// to a later call.
void trim(const Settings& settings);

// Drops every checkpoint of every project. Throws if the store stays busy.
void clear_store(const Settings& settings);

int64_t store_bytes(const Settings& settings);

}  // namespace undo
