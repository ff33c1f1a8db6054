#include "policy/settings/allowed_call.hpp"

#include <algorithm>
#include <array>

#include "policy/rules/rulebook.hpp"
#include "text/strings.hpp"

namespace policy {

bool AllowedCall::lifts(const Rule& rule, const Call& call) const {
  const bool is_shell = call.kind == effects::ToolCall::Kind::shell;
  return (is_shell ? tool.empty() : tool == call.tool) && text::trim(call.subject) == subject &&
         is_built_in(rule) && std::ranges::count(despite, rule.id) > 0;
}

bool admits_exception(const Rule& rule) {
  return is_built_in(rule) && rule.level != Class::forbidden && rule.level != Class::routine &&
         std::ranges::none_of(
             std::array{Tag::guard, Tag::loss, Tag::unreadable, Tag::browser, Tag::momentary},
             [&](Tag tag) { return rule.tags.has(tag); });
}

}  // namespace policy
