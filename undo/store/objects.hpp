#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "undo/store/store.hpp"

// Contents are git's loose blobs, which git itself can read. They are written here because a blob
// is one hash and one zlib stream: starting git costs more than a whole checkpoint of one file, and
// linking libgit2 would slow every call. They are never repacked, so no kill can leave half a pack.
namespace undo {

Id id_of(std::string_view bytes);
std::string object_name(const Id& id);

// A power cut can leave an object cut short. One written since `sound_before` is read to its end,
// and removed if it is damaged, so that it is written again.
inline constexpr Time kNoDoubt = INT64_MAX;
bool has_object(const Store& store, const Id& id, Time sound_before = kNoDoubt);
bool write_object(Store& store, const Id& id, std::string_view bytes);

// Nothing if it is absent or damaged.
std::optional<std::string> read_object(const Store& store, const Id& id);

// For the errno of a write that failed.
Held cause_of_failed_write();

}  // namespace undo
