#include "policy/settings/allowed_call.hpp"

#include <algorithm>
#include <array>

#include "os/path.hpp"
#include "policy/rules/rulebook.hpp"
#include "text/strings.hpp"

namespace policy {

bool AllowedCall::lifts(const Rule& rule, const Call& call, const effects::Plan& plan) const {
  const bool is_shell = call.kind == effects::ToolCall::Kind::shell;
  return (is_shell ? tool.empty() && folder == folder_of(plan) : tool == call.tool) &&
         text::trim(call.subject) == subject && is_built_in(rule) &&
         std::ranges::count(despite, rule.id) > 0;
}

std::string folder_of(const effects::Plan& plan) {
  const std::string& cwd = plan.frames.front().cwd;
  const std::string& project =
      (os::is_within(cwd, plan.layout.named.project) ? plan.layout.named : plan.layout.real)
          .project;
  return cwd == project ? "" : std::string(os::seen_from(project, cwd));
}

bool admits_exception(const Rule& rule) {
  return is_built_in(rule) && rule.level != Class::forbidden && rule.level != Class::routine &&
         std::ranges::none_of(
             std::array{Tag::guard, Tag::loss, Tag::unreadable, Tag::browser, Tag::momentary},
             [&](Tag tag) { return rule.tags.has(tag); });
}

}  // namespace policy
