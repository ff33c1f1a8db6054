#pragma once

#include <list>
#include <memory>
#include <optional>
#include <string>

#include "browser/devtools/chromium.hpp"
#include "browser/page/tab.hpp"

namespace browser {

// One browser and our tabs in it. Every request for a document waits for the origin guard, and
// those and a script's requests for the tab's holds. The guard sits on the browser rather than on a
// page, which a pop-up's first request and a service worker's would escape.
class Driver {
 public:
  Driver(const Identity& identity, std::string executable, bool headed,
         std::function<void()> interrupt);
  Driver(const Driver&) = delete;
  Driver& operator=(const Driver&) = delete;
  ~Driver();

  Tab& open_tab();
  void close_tab(Tab& tab);
  bool is_visible() const { return headed_ || !profile_; }

  // A headless browser cannot show a window, so this starts another on the same profile with the
  // same cookies. All tabs are lost.
  void restart_with_window();

  // In the person's Chrome the guard is on only during a task, and passes their own tabs unread.
  // Downloads go to the folder `downloads`, and with none are refused; there they are the person's
  // own affair.
  void begin_task(Tab& tab, const std::string& downloads);
  void end_task();

  // Answers what the browser has asked meanwhile. Throws BrowserLost.
  void pump() { devtools_->pump({}); }

 private:
  void start();
  void stop();
  void connect(Channel& channel);
  void drop_held_requests();
  void judge_request(const DevtoolsEvent& paused);
  void admit_downloads(bool admitted);
  void handle_download(const DevtoolsEvent& event);
  void handle(const DevtoolsEvent& event);
  std::string staging_path() const { return profile_->path() + "/downloads"; }
  std::string cookie_path() const { return profile_->path() + "/session-cookies.json"; }

  std::string executable_;
  bool headed_;
  std::function<void()> interrupt_;
  std::optional<Profile> profile_;  // Absent when attached.
  std::optional<Chromium> chromium_;
  std::unique_ptr<Channel> attachment_;
  std::optional<Devtools> devtools_;
  std::list<Tab> tabs_;
  Tab* working_ = nullptr;
  bool admits_downloads_ = false;
};

}  // namespace browser
