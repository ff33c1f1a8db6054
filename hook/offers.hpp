#pragma once

#include <compare>
#include <optional>
#include <string>
#include <vector>

#include "hook/pipeline.hpp"

// Routine rules to offer the user. Each is as narrow as a rule can usefully be, and is tried on the
// call that it came from, so that none is offered that would change nothing.
namespace hook {

struct Offer {
  std::string key;  // Of the rule: command, host or tool.
  std::string value;
  bool here = false;  // It is too wide to offer for every project.

  // NOLINTNEXTLINE(modernize-use-nullptr): version 14 takes the implied `!= 0` for a pointer.
  auto operator<=>(const Offer&) const = default;
};

Json offers_json(const std::vector<Offer>& offers);
std::vector<Offer> offers_in(const Json& record);  // Those under its key "offers" that are sound.

// A rule as one line of YAML, with an id from `name` that `file` does not hold. A `project` limits
// it.
std::string rule_text(std::string_view name, const std::string& fields, std::string_view file,
                      const std::string& project = "");
std::string fields_of(const Offer& offer);

// Whether a rule would take these words literally, and not as patterns.
bool is_literal(std::string_view words);

// What code makes of a call once these rules are added.
struct Trial {
  policy::Class level;
  size_t doubts;        // Findings of the class `unknown`.
  std::string stopper;  // The rule that no routine one lifts, in words; empty if there is none.
  bool always_stopped;  // By a rule on the command itself, whatever the state of the project.
};

Trial try_offers(const policy::Call& call, const policy::Assessment& assessed,
                 policy::Settings settings, const std::vector<Offer>& offers);

// What would allow this very call; nothing if a rule on it admits no exception.
std::optional<policy::AllowedCall> exception_for(const policy::Call& call,
                                                 const policy::Assessment& assessed);

// The fewest rules that make this call routine; none if no narrow rule does.
std::vector<Offer> offers_for(const policy::Call& call, const policy::Assessment& assessed,
                              const policy::Settings& settings);

}  // namespace hook
