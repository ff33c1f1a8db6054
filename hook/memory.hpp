#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "policy/session/session.hpp"

namespace hook {

// Where one session's state is kept: in files for the hook, in the process for replay.
class Memory {
 public:
  virtual ~Memory() = default;

  virtual const policy::Session& session() = 0;
  // Applies `change` to the newest state, with no other hook in between. False if it was not kept.
  virtual bool update(const std::function<void(policy::Session&)>& change) = 0;

  virtual std::string_view seen() = 0;
  virtual bool add_seen(std::string_view lines) = 0;  // False if they were not kept.

  // What outlasts a session: a schedule does, when the conversation is cleared.
  virtual Memory& lasting() { return *this; }
};

class ScratchMemory : public Memory {
 public:
  const policy::Session& session() override { return session_; }
  bool update(const std::function<void(policy::Session&)>& change) override;
  std::string_view seen() override { return seen_; }
  bool add_seen(std::string_view lines) override;

 private:
  policy::Session session_;
  std::string seen_;
};

// Whether the session has yet to be given this notice. From now on it counts as given.
bool is_news(const std::string& notice, Memory& memory);

}  // namespace hook
