#pragma once

#include <string>

#include "hook/checkpoints.hpp"
#include "hook/fencing.hpp"
#include "hook/story.hpp"

namespace hook {

// For one event in the live hook: adds to the session's story, and says how a turn has gone.
class Narrator {
 public:
  Narrator(const policy::Event& event, const Surroundings& around)
      : event_(event), around_(around) {}

  // `pass` is the id by which the user can let a refused call through; it may be empty.
  void follow(const Outcome& outcome, const Checkpoints& checkpoints, const Fencing& fencing,
              const std::string& pass);
  void write(const Outcome& outcome);

  std::string account;  // For the user at a stop: "7 files changed. Tests passed. See: ..."

 private:
  void add_trouble(std::string kind, const std::string& why, std::string command);
  void give_account(const Outcome& outcome);
  std::string clean(std::string_view text, size_t bytes) const;

  const policy::Event& event_;
  const Surroundings& around_;
  Json line_;
  std::vector<std::string> pushed_;
};

}  // namespace hook
