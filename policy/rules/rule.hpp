#pragma once

#include <optional>
#include <string_view>

#include "effects/enum_set.hpp"
#include "effects/plan.hpp"
#include "policy/rule_ids.hpp"
#include "policy/rules/trust.hpp"
#include "policy/rules/verdict.hpp"

// An entry of a rule file; docs/configuration.md gives the format. Every field is a view, so the
// built-in tables are constant data that cost nothing at start-up. A list has one item per line.
namespace policy {

// Gives a class to the commands, paths, hosts or tools it matches. A rule with none of these is
// raised by code, through its id.
struct Rule {
  Class level = Class::unknown;
  std::string_view id;
  std::string_view reason;
  std::string_view safer;
  std::string_view commands;   // "git push|fetch --force": leading words, and options all present
  std::string_view with;       // Options, of which one must be present
  std::string_view without;    // Options, of which none may be
  std::string_view arguments;  // Patterns, of which one must match an argument
  effects::EnumSet<effects::Effect> effects;  // Of read, write, delete and chmod; empty for all
  std::string_view paths;
  std::string_view except;
  std::string_view hosts;
  std::string_view tools;
  std::string_view match;  // Examples; a hook call never reads them.
  std::string_view not_match;

  // Of a built-in routine rule that holds only under a name in `trust`.
  std::optional<Trust> trust;
  std::string_view only;  // The options that may be present.
  // Of a built-in rule: the first word of its id, and its `tags`. They let code speak of a group.
  effects::EnumSet<Tag> tags;
};

}  // namespace policy
