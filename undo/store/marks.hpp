// What the store remembers besides checkpoints: what has been said, checked, or is yet to be said.
#pragma once

#include <string>
#include <vector>

#include "undo/store/store.hpp"

namespace undo {

// True the first time that it is asked of `what`, and again after a week.
bool is_untold(const Settings& settings, const std::string& what);

// Checks of the store's objects: once for each session, of those written since the last check.
class Soundness {
 public:
  Soundness(const Store& store, const std::string& session);

  Time known_before() const;  // Objects of the project's that are older than this were found sound.
  bool is_due() const;
  void demand() const;
  void confirm() const;  // They were sound when this object was made.

 private:
  std::string project_mark_;
  std::string session_mark_;
  Time started_ = time_now();
};

// Something to tell whichever hook of a session, or in a project, comes next.
struct Letter {
  std::string text;
  int64_t checkpoint = 0;  // The one that restores what it tells of, if any does.
};
// The address for what only a session's agent needs to hear.
std::string agent_of(const std::string& session);
void post(Store& store, const std::string& addressee, const Letter& letter);
// With none waiting, it costs one look at a folder.
std::vector<Letter> collect_letters(const Settings& settings, const std::string& session,
                                    bool with_projects = true);

}  // namespace undo
