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

  // A page may say "Saved" and send its request a moment later. If the last step sent none, this
  // waits until half a second after it.
  void await_late_requests();

  // Whether the page changes with no input. The current snapshot stays valid.
  bool ticks_by_itself(std::chrono::milliseconds patience);

  // Settles a hold that an earlier call ended on: sends its requests and gives it if this call
  // approves them, and otherwise drops them.
  std::optional<Hold> resume_hold();

  // The elements that a query finds in the current snapshot, and what code sees in a move.
  std::vector<Element> pick(const Query& query, Operation operation);
  Danger danger_in(const Move& move);

  // Marks the latest steps whose text or choice the page has not kept.
  void check_edits();

  // An ending for a request that is held, or for a page that is, or has just tried to go, off the
  // task's origins.
  std::optional<Ending> check_guards();
  std::optional<Ending> check_holds() { return consent_.take_refusal(); }

 private:
  // A step that put something into a field, with what the page's script knows that field by.
  struct Edit {
    size_t step = 0;
    Frame frame;
    Json place;
  };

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
  std::vector<Edit> edits_;
  os::Deadline request_due_;
  bool annotated_ = false;
};

}  // namespace browser
