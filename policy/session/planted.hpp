#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "effects/plan.hpp"
#include "policy/event/event.hpp"
#include "policy/event/privacy.hpp"
#include "policy/rules/verdict.hpp"

// Text that tools brought into the session, and calls that come from it. What was seen is kept as
// plain lines of "source<TAB>excerpt", so that looking something up is one search and no parsing.
namespace policy {

inline constexpr size_t kMaxSeenBytes = size_t{512} << 10;

// The lines to keep of a finished call's output; empty if none.
std::string excerpts_of(const Event& event, Secrets secrets);

// What is left of `seen` once it has outgrown kMaxSeenBytes.
std::string thinned(std::string_view seen);

struct Planted {
  std::string source;
  std::string excerpt;
};

// False for a routine call that stays in the project, and neither deletes nor sends: a README may
// tell the agent to run that.
bool could_be_planted(const effects::Plan& plan, Class level);

// Whether a part of the call sends data, or reaches beyond the project and the temporary folders.
bool sends_data(const effects::Plan& plan);
bool reaches_outside(const effects::Plan& plan);

// Where the call's command, host or outside path stands in `seen` and in none of the `prompts`.
std::optional<Planted> find_planted(const effects::Plan& plan, Class level, std::string_view seen,
                                    std::span<const std::string> prompts);

}  // namespace policy
