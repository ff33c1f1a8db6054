#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <string_view>

namespace effects {

// The name is held in place, so that a search touches these few pages and no others.
struct IndexEntry {
  char name[30];
  uint16_t position;
};

// Positions in a compiled table, sorted by the name of a program.
using NameIndex = std::span<const IndexEntry>;

inline NameIndex indexed_under(NameIndex index, std::string_view name) {
  const auto name_of = [](const IndexEntry& entry) { return std::string_view(entry.name); };
  return {std::ranges::lower_bound(index, name, {}, name_of),
          std::ranges::upper_bound(index, name, {}, name_of)};
}

}  // namespace effects
