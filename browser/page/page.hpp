#pragma once

#include <functional>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "browser/devtools/devtools.hpp"
#include "browser/page/activity.hpp"
#include "browser/page/holds.hpp"
#include "browser/task.hpp"

namespace browser {

// One document. A navigation gives the frame new contexts, so a copy of this never reaches the
// document that follows.
struct Frame {
  std::string id;
  std::string parent;
  std::string session;  // A frame from another site has a session of its own.
  std::string origin;
  // Unique ids, which unlike the numbers are not reused by a new process.
  std::string page_context;
  std::string own_context;
  long long own_context_number = 0;
  bool loaded = false;  // From an address, unlike the blank document that a frame starts with.

  // False also for a frame with no address, which only its own script can place.
  bool is_foreign_to(const Origins& origins) const {
    return origin.starts_with("http") && !origins.contains(origin);
  }
};

struct Dialog {
  bool wants_text = false;
  std::string message;
};

// The text to accept a dialog with, or nothing to dismiss it.
using DialogHandler = std::function<std::optional<std::string>(const Dialog&)>;

// What the pages of a tab share. The tab outlives them.
struct PageSetting {
  Devtools& devtools;
  const Origins& origins;
  Holds& holds;
  // The browser pauses a script's requests only if asked before the page loads, and for all its
  // tabs at once. In the person's Chrome, each of our pages asks for itself.
  bool pauses_own_requests = false;
};

// One window's page with its frames. Calls give nothing when the document has gone meanwhile, which
// is ordinary, and throw when the page has crashed or hangs.
class Page {
 public:
  Page(const PageSetting& setting, std::string target, std::string session);

  const std::string& target() const { return target_; }
  const std::string& url() const { return url_; }
  bool closed() const { return closed_; }
  bool has_session(const std::string& session) const { return sessions_.contains(session); }
  const Frame* frame(const std::string& id) const;
  std::vector<Frame> frames();  // Those that can run our script, parents first.
  Activity& activity() { return activity_; }

  void handle(const DevtoolsEvent& event);
  void mark_closed() { closed_ = true; }

  // An empty session in a command means the page's own.
  void post(DevtoolsCommand command);
  std::optional<Json> call(DevtoolsCommand command);

  // Calls a function of browser/page/scripts for its result, or for a handle to the object it
  // returns.
  std::optional<Json> run(const Frame& frame, std::string_view function,
                          const Json& arguments = Json::array());
  std::string run_for_handle(const Frame& frame, std::string_view function, const Json& arguments);

  // The same with a node of the frame, given by its backend id, as the first argument.
  std::optional<Json> run_on_node(const Frame& frame, const Json& node, std::string_view function,
                                  const Json& arguments = Json::array());

  // The same with the element that holds `child`, in the parent frame.
  std::optional<Json> run_on_owner(const Frame& child, std::string_view function,
                                   const Json& arguments = Json::array());

  // Keeps animation frames coming in a tab that is not in front. Chromium 156's renderer crashes if
  // this arrives during the tab's first navigation, so it must come before or after.
  void feign_focus();

  // Waits a few seconds for a window that was just opened to hold something.
  void await_document();

  // Delivers events until the deadline, or a little while at most.
  void pump(os::Deadline deadline);

  // A question from the page blocks it, so `handler` answers in the middle of whichever call is
  // waiting. With no handler, or from a frame on another origin, questions are dismissed; with a
  // person there, they are left alone.
  void set_dialog_handler(DialogHandler handler) { dialog_handler_ = std::move(handler); }
  void set_attended(bool attended);

  // What happened since these were last taken.
  std::vector<std::string> take_alerts() { return std::exchange(alerts_, {}); }
  std::optional<DevtoolsCommand> take_file_chooser() { return std::exchange(file_chooser_, {}); }
  Json take_drag() { return std::exchange(drag_, {}); }

 private:
  void enable(const std::string& session);
  void handle_context(const DevtoolsEvent& event);
  void handle_dialog(const DevtoolsEvent& event);
  void note_parents(const Json& tree);

  Devtools& devtools_;
  const Origins& origins_;
  Holds& holds_;
  bool pauses_own_requests_;
  std::string target_;  // Also the id of the main frame.
  std::string session_;
  std::set<std::string> sessions_;
  std::map<std::string, Frame> frames_;
  Activity activity_;
  std::string url_;
  DialogHandler dialog_handler_;
  std::optional<Dialog> dialog_;
  std::vector<std::string> alerts_;
  std::optional<DevtoolsCommand> file_chooser_;
  Json drag_;
  bool attended_ = false;
  bool closed_ = false;
  bool crashed_ = false;
};

}  // namespace browser
