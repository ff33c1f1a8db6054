#include "policy/rules/rulebook.hpp"

#include <algorithm>

#include "policy/rules/built_in.hpp"

namespace policy {
namespace {

std::vector<const Rule*> rules_under(const Rulebook& book, std::string_view name,
                                     bool (*wanted)(const Rule&)) {
  const auto indexed = effects::indexed_under(built_in::kRuleIndex, name);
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

std::vector<const Rule*> Rulebook::all_rules() const {
  std::vector<const Rule*> found;
  for (const Rule& rule : built_in::kRules) found.push_back(&rule);
  for (const Rule& rule : added.rules) found.push_back(&rule);
  return found;
}

bool Rulebook::is_disabled(std::string_view id) const {
  return std::ranges::find(disabled, id) != disabled.end();
}

const Rule& built_in_rule(RuleId id) {
  return built_in::kRules[static_cast<size_t>(id)];
}

const Rule* built_in_rule(std::string_view id) {
  const auto found = std::ranges::find(built_in::kRules, id, &Rule::id);
  return found == built_in::kRules.end() ? nullptr : &*found;
}

RuleId id_of(const Rule& rule) {
  return static_cast<RuleId>(&rule - built_in::kRules.data());
}

bool is_built_in(const Rule& rule) {
  const std::less<> before;
  return !before(&rule, built_in::kRules.data()) &&
         before(&rule, built_in::kRules.data() + built_in::kRules.size());
}

}  // namespace policy
