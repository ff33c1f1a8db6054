#include "hook/memory.hpp"

#include <algorithm>

#include "policy/session/planted.hpp"
#include "text/digest.hpp"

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

bool is_news(const std::string& notice, Memory& memory) {
  const std::string digest = text::digest(notice).substr(0, 16);
  if (std::ranges::count(memory.session().told, digest) > 0) return false;
  memory.update([&](policy::Session& session) {
    if (session.told.size() >= 16) session.told.clear();
    session.told.push_back(digest);
  });
  return true;
}

}  // namespace hook
