#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "policy/rule.hpp"

// policy/rules/*.yaml as tables. compiler/main.cpp writes the definitions at build time, because
// parsing the YAML would take sixteen times as long as the rest of a hook call.
namespace policy::built_in {

// The name is held in place, so that a search touches these few pages and no others.
struct IndexEntry {
  char name[30];
  uint16_t position;
};

struct NamedList {
  std::string_view name;
  std::string_view patterns;
};

extern const std::span<const Rule> kRules;
extern const std::span<const Program> kPrograms;
extern const std::span<const NamedList> kLists;

// Sorted by the program's name. Rules on paths are under "/", and those on tools or hosts under
// ":".
extern const std::span<const IndexEntry> kRuleIndex;
extern const std::span<const IndexEntry> kProgramIndex;

}  // namespace policy::built_in
