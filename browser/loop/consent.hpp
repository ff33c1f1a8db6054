#pragma once

#include <functional>
#include <optional>
#include <string>

#include "browser/loop/answering.hpp"
#include "browser/loop/job.hpp"
#include "browser/page/page.hpp"

namespace browser {

// Decides whether a step that pays, orders, sends or deletes may be taken. An approval is the text
// that names one element on one page. It is used up by that step, and covers the dialogs that the
// step raises and the requests that it sends.
class Consent {
 public:
  // `meanwhile` is called while the person thinks.
  Consent(const Job& job, Holds& holds, std::function<void()> meanwhile)
      : job_(job), holds_(holds), meanwhile_(std::move(meanwhile)) {}

  // Before the input: marks an irreversible step, and gives an ending if it is not approved.
  std::optional<Ending> begin(const Move& move, Danger danger, const Snapshot& snapshot,
                              InputStep& step);

  // During the step or outside any: the text to accept the dialog with, or nothing to dismiss it.
  std::optional<std::string> answer(const Dialog& dialog, const Situation& situation);

  // The same for a request: whether it may be sent. If not, `take_refusal` gives the ending.
  bool review(const Hold& hold);
  std::optional<Ending> take_refusal();

  // Sends the requests that an earlier call left held, if this call approves them.
  bool release(const Hold& hold);

  // Once the page has settled: notes the step's dialogs, and gives an ending if one was dismissed.
  std::optional<Ending> end(InputStep& step);

 private:
  struct Underway {
    std::string name;
    bool approved = false;
    std::string accepted;       // The message of a dialog.
    bool irreversible = false;  // As a dialog or a request has shown.
    std::optional<Ending> dismissed;
  };

  std::string name_of_hold(const Hold& hold) const;
  std::optional<Ending> seek_approval(const std::string& name, const std::string& effect);

  Job job_;
  Holds& holds_;
  std::function<void()> meanwhile_;
  std::optional<Underway> step_;
  std::optional<std::pair<Hold, Ending>> refusal_;
  int dialogs_ = 0;
};

}  // namespace browser
