#pragma once

#include <list>
#include <set>
#include <string>
#include <vector>

#include "browser/page/downloads.hpp"
#include "browser/page/journal.hpp"
#include "browser/page/outcome.hpp"
#include "browser/page/page.hpp"

namespace browser {

// A navigation that the origin guard stopped.
struct Stopped {
  std::string url;
  bool aside = false;  // In a pop-up or by a frame's own doing: the task may not have needed it.
};

// Whose browser a tab is in.
enum class Host { headless, headed, attached };

// The page of one space, the windows it opened, and the origins they may go to.
class Tab {
 public:
  Tab(Devtools& devtools, const std::string& target, const std::string& session, Host host);
  Tab(const Tab&) = delete;
  Tab& operator=(const Tab&) = delete;
  void close();  // Every window of it.

  // The newest window that is still open. Throws TaskLost when there is none.
  Page& page();

  Downloads& downloads() { return downloads_; }
  Holds& holds() { return holds_; }
  Journal& journal() { return journal_; }

  // A browser with a window pastes what the person last copied, in whatever program.
  bool shares_clipboard() const { return host_ != Host::headless; }

  // Lays the page out as a window of this size would, from here on.
  void resize(WindowSize size);

  const Origins& origins() const { return origins_; }
  bool allows(std::string_view url) const;
  void confine_to(Origins origins);

  // While `person` has the window they go where they like: signing in often leaves the site.
  bool lend(const std::function<bool()>& person);

  // Afterwards: closes windows left on other origins, and if the last is there too, opens `url`.
  void return_to_origins(const std::string& url);

  void set_dialog_handler(const DialogHandler& handler);

  // Throws Failure when the address cannot be loaded; one that was stopped is no failure.
  void navigate(const std::string& url);

  // Loads the previous page, or this one again. Neither leaves the origins or sends a form twice.
  Attempt revisit(bool previous);

  // Waits for what the last input started: navigations, new windows, requests, downloads and
  // drawing.
  void settle();

  // Whether the page changed since its last snapshot, or does so by the deadline.
  bool await_change(os::Deadline deadline);

  void pump() { devtools_.pump({}); }

  bool was_stopped() const { return !stopped_.empty(); }
  std::vector<Stopped> take_stopped() { return std::exchange(stopped_, {}); }

  // Events, from the driver. `judge` says whether a request for a document may go ahead.
  void handle(const DevtoolsEvent& event);
  void begin_download(const Json& download);
  void expect_window(std::string target);
  void claim_if_announced(const std::string& frame, const std::string& url);
  bool owns_frame(const std::string& frame) const;
  bool judge(const std::string& frame, const std::string& url, const std::string& method);

 private:
  void set_attended(bool attended);
  Page& add_page(const std::string& target, const std::string& session);
  void adopt_popups();
  void await_downloads();
  void handle_target(const DevtoolsEvent& event);

  Devtools& devtools_;
  Origins origins_;
  std::list<Page> pages_;            // Closed ones stay, so references to them do.
  std::vector<std::string> popups_;  // Opened, and not yet attached to.
  std::set<std::string> steered_;    // Frames that a link or a form is navigating.
  std::set<std::string> announced_;  // Addresses that the page is opening in new windows.
  std::set<std::string> posted_;     // Addresses that were last loaded by sending a form.
  os::Deadline popup_due_;
  DialogHandler dialog_handler_;
  std::vector<Stopped> stopped_;
  Downloads downloads_;
  Holds holds_;
  Journal journal_;
  std::optional<WindowSize> size_;
  Host host_;
  bool attended_ = false;
};

}  // namespace browser
