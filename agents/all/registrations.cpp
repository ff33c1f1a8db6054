#include "agents/all/registrations.hpp"

#include "agents/claude/setup/client.hpp"
#include "agents/codex/registration.hpp"
#include "agents/copilot/registration.hpp"
#include "agents/gemini/registration.hpp"

namespace agents {

const Registration& registration_of(const Agent& agent) {
  for (const Registration* other :
       {&codex_registration(), &gemini_registration(), &copilot_registration()}) {
    if (&other->agent() == &agent) return *other;
  }
  return claude::registration();
}

}  // namespace agents
