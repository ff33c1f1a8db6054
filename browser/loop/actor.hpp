#pragma once

#include <optional>
#include <span>

#include "browser/loop/consent.hpp"
#include "browser/page/input.hpp"

namespace browser {

// Looks at a tab and carries moves out on it. The loop, saved flows and `act` work only through
// here, so the origins and the guard on irreversible steps hold for all.
class Actor {
 public:
  Actor(const Job& job, Tab& tab);
  Actor(const Actor&) = delete;
  Actor& operator=(const Actor&) = delete;
  ~Actor();

  const Job& job() const { return job_; }
  const Snapshot& snapshot() const { return capture_.snapshot; }
  const Capture& captured() const { return capture_; }
  Situation situation() const;

  // From here on the text also holds the addresses of links and the values of fields.
  void annotate() { annotated_ = true; }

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
  Ending off_origin(std::string_view what, std::string_view url) const;
  const std::string& address_of(const Move& go) const;
  std::optional<Ending> check_destination(const Move& move) const;
  Attempt perform(const Move& move, InputStep& step);
  Attempt choose_option(Input& input, const Move& move, InputStep& step);
  void observe(const Move& move, InputStep& step);
  void note_downloads(std::string& note);

  Job job_;
  Tab& tab_;
  Consent consent_;
  Capture capture_;
  std::optional<Snapshot> before_;
  bool annotated_ = false;
};

}  // namespace browser
