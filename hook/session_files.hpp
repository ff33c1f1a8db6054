#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "hook/memory.hpp"
#include "os/file.hpp"

namespace hook {

// Two files in sessions/, named by a digest because a session id is any text. NAME.json is replaced
// whole, so readers need no lock. NAME.seen is appended to, and is what writers lock. A file that
// cannot be read counts as empty, which approves nothing more and allows no further nudge.
class SessionFiles : public Memory {
 public:
  SessionFiles(const std::string& state_directory, std::string_view session);

  const policy::Session& session() override;
  bool update(const std::function<void(policy::Session&)>& change) override;
  std::string_view seen() override;
  bool add_seen(std::string_view lines) override;
  Memory& lasting() override;

 private:
  os::Descriptor locked() const;

  std::string state_directory_;
  std::unique_ptr<SessionFiles> lasting_;
  std::string stem_;
  std::optional<policy::Session> session_;
  std::optional<std::string> seen_;
};

std::string session_stem(const std::string& state_directory,
                         std::string_view session);  // sessions/NAME

// Removes the files of sessions idle for two weeks, and the oldest once there are too many.
void forget_old_sessions(const std::string& state_directory);

}  // namespace hook
