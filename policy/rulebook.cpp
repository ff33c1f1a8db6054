#include "policy/rulebook.hpp"

#include <algorithm>
#include <stdexcept>

#include "policy/built_in.hpp"
#include "policy/pattern.hpp"

namespace policy {
namespace {

std::span<const built_in::IndexEntry> indexed_under(std::span<const built_in::IndexEntry> index,
                                                    std::string_view name) {
  const auto name_of = [](const built_in::IndexEntry& entry) {
    return std::string_view(entry.name);
  };
  const auto first = std::ranges::lower_bound(index, name, {}, name_of);
  return {first, std::find_if(first, index.end(),
                              [&](const auto& entry) { return name_of(entry) != name; })};
}

std::vector<const Rule*> rules_under(const Rulebook& book, std::string_view name,
                                     bool (*wanted)(const Rule&)) {
  const auto indexed = indexed_under(built_in::kRuleIndex, name);
  std::vector<const Rule*> found;
  found.reserve(indexed.size());
  for (const auto& entry : indexed) {
    const Rule& rule = built_in::kRules[entry.position];
    if (!book.is_disabled(rule.id)) found.push_back(&rule);
  }
  for (const Rule& rule : book.added.rules) {
    if (wanted(rule)) found.push_back(&rule);
  }
  return found;
}

}  // namespace

std::vector<const Rule*> Rulebook::command_rules(std::string_view program) const {
  return rules_under(*this, program, [](const Rule& rule) { return !rule.commands.empty(); });
}

std::vector<const Rule*> Rulebook::path_rules() const {
  return rules_under(*this, "/", [](const Rule& rule) { return !rule.paths.empty(); });
}

std::vector<const Rule*> Rulebook::host_and_tool_rules() const {
  return rules_under(*this, ":",
                     [](const Rule& rule) { return !rule.hosts.empty() || !rule.tools.empty(); });
}

std::vector<const Program*> Rulebook::programs(std::string_view program) const {
  std::vector<const Program*> found;
  for (const auto& entry : indexed_under(built_in::kProgramIndex, program)) {
    found.push_back(&built_in::kPrograms[entry.position]);
  }
  for (const Program& entry : added.programs) {
    if (matches_any(entry.command.substr(0, entry.command.find(' ')), program, "|")) {
      found.push_back(&entry);
    }
  }
  return found;
}

std::vector<const Rule*> Rulebook::all_rules() const {
  std::vector<const Rule*> found;
  for (const Rule& rule : built_in::kRules) found.push_back(&rule);
  for (const Rule& rule : added.rules) found.push_back(&rule);
  return found;
}

bool Rulebook::is_disabled(std::string_view id) const {
  return std::ranges::find(disabled, id) != disabled.end();
}

const Rule* built_in_rule(std::string_view id) {
  const auto found = std::ranges::find(built_in::kRules, id, &Rule::id);
  return found == built_in::kRules.end() ? nullptr : &*found;
}

bool is_built_in(const Rule& rule) {
  const std::less<> before;
  return !before(&rule, built_in::kRules.data()) &&
         before(&rule, built_in::kRules.data() + built_in::kRules.size());
}

std::string_view built_in_list(std::string_view list) {
  const auto found = std::ranges::find(built_in::kLists, list, &built_in::NamedList::name);
  if (found == built_in::kLists.end()) throw std::logic_error("no list " + std::string(list));
  return found->patterns;
}

bool is_listed(std::string_view list, std::string_view name) {
  return matches_any(built_in_list(list), name);
}

}  // namespace policy
