#pragma once

#include <span>
#include <string>
#include <string_view>

namespace policy {

// Whether the message ends by asking only for leave to go on, in English. A question that offers a
// choice, or that follows talk of something needing consent, is a real one.
bool asks_only_to_continue(std::string_view message);

// Whether the user asked to be consulted along the way, or for only part of the work. That makes
// even such a question a real one.
bool wants_check_ins(std::span<const std::string> prompts);

// Apart from letter case, spacing and punctuation.
bool same_message(std::string_view a, std::string_view b);

// Whether the message speaks of something that needs the user, or that needs consent.
bool speaks_of_obstacle(std::string_view message);

}  // namespace policy
