#pragma once

#include <optional>
#include <span>

#include "browser/adviser.hpp"
#include "browser/caller.hpp"
#include "browser/input.hpp"
#include "browser/progress.hpp"

namespace browser {

// What every part of one task works with.
struct Job {
  const Task& task;
  Progress& progress;
  text::Secrets& secrets;
  Adviser& adviser;
  Caller& caller;
  const Log& log;
};

// Looks at a tab and carries moves out on it. The loop and saved flows both act only through here,
// so the origins and the guard on irreversible steps hold for both.
class Actor {
 public:
  Actor(const Job& job, Tab& tab);
  Actor(const Actor&) = delete;
  Actor& operator=(const Actor&) = delete;
  ~Actor();

  const Job& job() const { return job_; }
  const Snapshot& snapshot() const { return capture_.snapshot; }
  Situation situation() const;

  // These take a new snapshot, and give an ending when the task cannot go on.
  std::optional<Ending> open(const std::string& url);  // With no address, the page as it is.
  std::optional<Ending> act(std::span<const Move> moves);

  // Waits for the page to differ from the current snapshot; see `fingerprint` for `numbers`.
  bool await_difference(std::chrono::milliseconds patience, bool numbers);

  // Whether the page changes with no input. The current snapshot stays valid.
  bool ticks_by_itself(std::chrono::milliseconds patience);

  // An ending for a page that is, or has just tried to go, off the task's origins.
  std::optional<Ending> check_origins();

 private:
  struct Accepted {
    std::string message;
    bool irreversible;
  };

  std::optional<Ending> guard(const Move& move, Step& step);
  bool is_approved(const std::string& step, std::string_view effect);
  Attempt perform(const Move& move, Step& step);
  Attempt choose_option(Input& input, const Move& move, Step& step);
  std::optional<std::string> answer_dialog(const Dialog& dialog);
  std::optional<Ending> observe(const Move& move);

  Job job_;
  Tab& tab_;
  Capture capture_;
  std::optional<Snapshot> before_;
  std::string approval_;      // The one step that may be irreversible, until it is taken.
  std::string current_step_;  // As an approval names it.
  bool current_approved_ = false;
  std::optional<Accepted> accepted_dialog_;
  std::optional<Ending> refused_dialog_;
};

inline constexpr std::string_view kNoEffect = "no visible effect";

}  // namespace browser
