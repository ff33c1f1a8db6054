#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "effects/name_index.hpp"
#include "effects/program.hpp"

// What effects/packs/*.yaml say of programs and names. They are compiled into tables, because
// parsing the YAML would take sixteen times as long as the rest of a hook call.
namespace effects {

namespace built_in {
extern const std::span<const Program> kPrograms;
extern const NameIndex kProgramIndex;
extern const std::span<const std::string_view> kLists;  // By List.
}  // namespace built_in

// The entries that describe `program`: the built-in ones, and then those of the user's `own`.
std::vector<const Program*> entries_for(std::string_view program, std::span<const Program> own);

// The space-separated patterns of a list, and whether one of them matches.
std::string_view patterns_in(List list);
bool is_listed(List list, std::string_view name);

}  // namespace effects
