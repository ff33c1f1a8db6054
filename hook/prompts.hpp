#pragma once

#include <string>

#include "hook/pipeline.hpp"

// The prompts that the user really meets. The agent announces one with a permission request, and a
// call that then runs was approved. Both are noted in prompts.jsonl, for `report` and `allow`; the
// decision log keeps to decisions.
namespace hook {

inline constexpr std::string_view kPromptEvent = "Prompt";
inline constexpr std::string_view kApprovalEvent = "Approved";

std::string prompts_path(const std::string& state_directory);

// Adds to a call's record whether it interrupts the user, and the trust or rules that would help.
void add_interruption(Json& record, const policy::Event& event, const Outcome& outcome,
                      const policy::Settings& settings);

// Follows one event. True if a prompt has begun to wait with it.
bool follow_prompts(const policy::Event& event, const Outcome& outcome, const Surroundings& around,
                    bool observe);

}  // namespace hook
