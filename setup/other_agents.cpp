#include "setup/other_agents.hpp"

#include <array>

#include "agents/codex/registration.hpp"
#include "agents/copilot/registration.hpp"
#include "agents/gemini/registration.hpp"

namespace setup {

std::span<const agents::Registration* const> other_registrations() {
  static const std::array all{&agents::codex_registration(), &agents::gemini_registration(),
                              &agents::copilot_registration()};
  return all;
}

const agents::Registration* registration_of(std::string_view agent) {
  for (const agents::Registration* registration : other_registrations()) {
    if (registration->traits().name == agent) return registration;
  }
  return nullptr;
}

}  // namespace setup
