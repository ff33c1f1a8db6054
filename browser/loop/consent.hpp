#pragma once

#include <functional>
#include <optional>
#include <string>

#include "browser/loop/job.hpp"
#include "browser/page/page.hpp"

namespace browser {

// Decides whether a step that pays, orders, sends or deletes may be taken. An approval is the text
// that names one element on one page. It is used up by that step, and covers the dialogs it raises.
class Consent {
 public:
  // `meanwhile` is called while the person thinks.
  Consent(const Job& job, std::function<void()> meanwhile)
      : job_(job), meanwhile_(std::move(meanwhile)) {}

  // Before the input: marks an irreversible step, and gives an ending if it is not approved.
  std::optional<Ending> begin(const Move& move, const Snapshot& snapshot, InputStep& step);

  // During the step or outside any: the text to accept the dialog with, or nothing to dismiss it.
  std::optional<std::string> answer(const Dialog& dialog, const Situation& situation);

  // Once the page has settled: notes the step's dialogs, and gives an ending if one was dismissed.
  std::optional<Ending> end(InputStep& step);

 private:
  struct Underway {
    std::string name;
    bool approved = false;
    std::string accepted;  // The message of a dialog.
    bool accepted_irreversible = false;
    std::optional<Ending> dismissed;
  };

  std::optional<Ending> seek_approval(const std::string& effect);

  Job job_;
  std::function<void()> meanwhile_;
  std::optional<Underway> step_;
  int dialogs_ = 0;
};

}  // namespace browser
