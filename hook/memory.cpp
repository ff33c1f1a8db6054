#include "hook/memory.hpp"

#include "policy/session/planted.hpp"

namespace hook {

bool ScratchMemory::update(const std::function<void(policy::Session&)>& change) {
  change(session_);
  return true;
}

bool ScratchMemory::add_seen(std::string_view lines) {
  seen_ += lines;
  if (seen_.size() > policy::kMaxSeenBytes) seen_ = policy::thinned(seen_);
  return true;
}

}  // namespace hook
