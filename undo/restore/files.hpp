#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "undo/restore/reversal.hpp"

namespace undo {

// As `content_of`, but a file that is closed to its owner is opened for a moment.
std::optional<std::string> content_even_if_closed(const std::string& path, const State& state);

// Makes a folder and those above it, but never goes through a link. False, with errno set.
bool make_folders(const std::string& path);

// Writes a file, link or pipe beside `path` and renames it, so that a kill leaves the old or the
// new. The draft always has the same name, so the next run takes it away.
bool put_content(const std::string& path, std::string_view bytes, const State& state);

// Takes the steps, whose contents are in the store. Those that fail are removed, and returned.
std::vector<LeftAlone> restore_files(const Store& store, std::vector<Step>& steps);

}  // namespace undo
