// How a call gets into the fence without a change to its text, which the user's own permission
// rules must still see. The hook leaves a ticket. A few lines that the agent's shell runs first
// start this program, which finds the ticket, limits itself, and starts the shell again on the same
// string.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "fence/policy.hpp"

namespace fence {

struct Ticket {
  std::string command;
  std::string cwd;
  Policy policy;
};

class Gate {
 public:
  explicit Gate(const std::string& state_directory) : folder_(state_directory + "/fence") {}

  // Shell code for bash and zsh, to run before a command. It does nothing if `program` is gone.
  std::string script(const std::string& program) const;

  // The command with a first step that runs the script, for an agent that has no other way to.
  // Nothing if the script cannot be stored.
  std::optional<std::string> with_prefix(const std::string& program, const std::string& ticket,
                                         const std::string& command) const;
  std::string_view without_prefix(std::string_view command) const;

  static std::string name_for(const std::string& command, const std::string& session,
                              const std::string& call);
  bool issue(const std::string& name, const Ticket& ticket) const;
  std::optional<Ticket> read(const std::string& name) const;
  bool was_used(const std::string& name) const;
  void discard(const std::string& name) const;
  void discard_alike(
      const std::string& name) const;  // The session's unused ones for the same command.
  void discard_session(const std::string& session) const;

  // What the script starts: `ticket` is empty unless the command has a prefix, and `line` is all
  // that the shell was given. It becomes that shell again, and returns only an exit status.
  int enter(const std::string& ticket, const std::string& shell, const std::string& line) const;

 private:
  std::vector<std::string> names() const;
  std::vector<std::string> tickets_for(const std::string& line) const;

  std::string folder_;
};

}  // namespace fence
