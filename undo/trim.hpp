#pragma once

#include "undo/store/settings.hpp"

namespace undo {

// Drops the oldest checkpoints until the store is within its size and age, and then whatever
// nothing refers to. If another process is using the store, that is left to a later call.
void trim(const Settings& settings);

// Drops every checkpoint of every project. Throws if the store stays busy.
void clear_store(const Settings& settings);

int64_t store_bytes(const Settings& settings);

}  // namespace undo
