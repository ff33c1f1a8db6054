#pragma once

#include <span>
#include <string_view>

#include "agents/registration/registration.hpp"

namespace setup {

// Of every agent but Claude Code.
std::span<const agents::Registration* const> other_registrations();
const agents::Registration* registration_of(std::string_view agent);  // Null for Claude Code.

}  // namespace setup
