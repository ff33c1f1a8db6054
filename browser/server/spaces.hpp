#pragma once

#include <functional>
#include <map>
#include <optional>

#include "browser/loop/wheel.hpp"
#include "browser/page/driver.hpp"

namespace browser {

// A numbered tab that outlasts the call which opened it.
struct Space {
  // A run that stopped short of done, for `act` or a call with the same goal to go on with. One
  // that `act` began has no goal.
  struct Unfinished {
    PageTask task;
    Progress progress;
    std::string run;       // The id that the steps of `act` are kept under.
    bool widened = false;  // `act` has gone on with more origins than the values were given for.
  };

  int number = 0;
  Identity identity;
  Origins origins;
  Tab* tab = nullptr;  // Null until it is opened, and after its browser has restarted.
  std::string url;     // Where to reopen it then.
  std::optional<WindowSize> window;
  std::optional<Unfinished> unfinished;
  Shown shown;
  size_t last_use = 0;
};

// The spaces and their browsers. Spaces of one identity share a browser and its logins, and a
// browser runs only while it has a space.
class Spaces {
 public:
  explicit Spaces(std::function<void()> interrupt) : interrupt_(std::move(interrupt)) {}

  bool empty() const { return spaces_.empty(); }
  bool contains(int number) const { return spaces_.contains(number); }

  // The task's space, made if need be, with the origins that `permit` lets it have. No browser is
  // started yet. Throws Failure.
  Space& enter(const PageTask& task, const Permit& permit);

  // Its tab, confined to its origins. Asking for a window may restart the browser.
  Tab& open(Space& space, const std::string& executable, bool with_window,
            const std::string& downloads);
  bool can_show(const Space& space) const;

  void leave(const Space& space);
  void close(int number);
  void close_browser(const Identity& identity);

  // Answers the browsers, which wait on the origin guard even between calls.
  void pump();
  void pump(const Identity& identity);

 private:
  Space& make(int number, const Identity& identity);

  std::function<void()> interrupt_;
  std::map<Identity, Driver> drivers_;
  std::map<int, Space> spaces_;
  size_t uses_ = 0;
  int highest_number_ = 0;
};

}  // namespace browser
