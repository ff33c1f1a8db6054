#pragma once

#include <string>
#include <vector>

#include "hook/story.hpp"

namespace review {

// The sessions that the decision log knows, each with a chapter for each turn that it shows ending.
// A release before `review` kept no story, and only its session's last four prompts.
std::vector<hook::Story> stories_in_log(const std::string& state_directory);

// Adds the texts of those prompts.
void add_prompts(const std::string& state_directory, hook::Story& story);

}  // namespace review
