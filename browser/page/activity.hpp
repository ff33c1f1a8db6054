#pragma once

#include <map>
#include <string>

#include "browser/devtools/devtools.hpp"

namespace browser {

// What a page is waiting for: its navigations and the requests its scripts made. Waiting for the
// document to go quiet instead costs 400 ms after every click, and never ends beside a clock.
// Everything has its own patience, so that a long poll or a stalled image cannot hold a task.
class Activity {
 public:
  explicit Activity(std::string main_frame) : main_frame_(std::move(main_frame)) {}

  void handle(const DevtoolsEvent& event);

  // When the last thing in flight stops being waited for; in the past when there is none.
  os::Deadline busy_until() const;
  bool is_navigating() const;

  // Counts everything that started, so a caller can tell whether anything has since it last looked.
  size_t starts() const { return starts_; }

  // For one that we start ourselves, which the page does not announce.
  void expect_navigation() { begin(main_frame_, std::chrono::milliseconds(500)); }

  // For one that was held, and has only now been sent.
  void expect_request(const std::string& id) { begin(id, std::chrono::seconds(5)); }

  void forget() { pending_.clear(); }

 private:
  void begin(const std::string& id, std::chrono::milliseconds patience);
  void shorten(const std::string& id, std::chrono::milliseconds patience);

  std::string main_frame_;
  std::map<std::string, os::Deadline> pending_;  // By frame or request.
  size_t starts_ = 0;
};

}  // namespace browser
