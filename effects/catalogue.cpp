#include "effects/catalogue.hpp"

#include "text/pattern.hpp"

namespace effects {

std::vector<const Program*> entries_for(std::string_view program, std::span<const Program> own) {
  std::vector<const Program*> found;
  for (const IndexEntry& entry : indexed_under(built_in::kProgramIndex, program)) {
    found.push_back(&built_in::kPrograms[entry.position]);
  }
  for (const Program& entry : own) {
    if (text::matches_any(entry.command.substr(0, entry.command.find(' ')), program, "|")) {
      found.push_back(&entry);
    }
  }
  return found;
}

std::string_view patterns_in(List list) {
  return built_in::kLists[static_cast<size_t>(list)];
}

bool is_listed(List list, std::string_view name) {
  return text::matches_any(patterns_in(list), name);
}

}  // namespace effects
