#pragma once

#include <stdexcept>

// A browser task is a long chain of calls, any of which can find the browser gone. They throw, and
// `ToolRunner::call` turns every exception into a result with the status `error`.
namespace browser {

// The task cannot go on; the message says why.
class Failure : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// The browser has exited or stopped answering, and must be discarded with its tabs.
class BrowserLost : public Failure {
 public:
  using Failure::Failure;
};

// Jev did not answer, or the page has crashed. The task's tab is discarded.
class TaskLost : public Failure {
 public:
  using Failure::Failure;
};

// The model answered without having seen the whole page.
class PageCut : public TaskLost {
 public:
  PageCut() : TaskLost("the server cut the page short. Set jev.max_tokens to its window") {}
};

// Whoever asked for the task no longer wants it.
class Cancelled : public Failure {
 public:
  Cancelled() : Failure("the task was cancelled") {}
};

}  // namespace browser
