#include "browser/page/tab.hpp"

#include <algorithm>

#include "browser/failure.hpp"
#include "text/strings.hpp"
#include "text/url.hpp"

namespace browser {
namespace {

constexpr size_t kMostStopped = 20;

// Requests that follow one another without end, as in polling, are not waited for past this.
constexpr std::chrono::seconds kLongestChain{6};
constexpr std::chrono::minutes kLongestDownload{2};

}  // namespace

using namespace std::chrono_literals;

Tab::Tab(Devtools& devtools, const std::string& target, const std::string& session, Host host)
    : devtools_(devtools), downloads_(devtools), holds_(devtools), journal_(devtools), host_(host) {
  add_page(target, session);
}

Page& Tab::add_page(const std::string& target, const std::string& session) {
  return pages_.emplace_back(PageSetting{devtools_, origins_, holds_, host_ == Host::attached},
                             target, session);
}

void Tab::resize(WindowSize size) {
  size_ = size;
  const Json metrics{
      {"width", size.width}, {"height", size.height}, {"deviceScaleFactor", 0}, {"mobile", false}};
  for (Page& page : pages_) {
    if (!page.closed()) page.call({"Emulation.setDeviceMetricsOverride", metrics});
  }
}

void Tab::close() {
  holds_.drop();
  for (const Page& page : pages_) popups_.push_back(page.target());
  for (const std::string& target : popups_) {
    devtools_.post({"Target.closeTarget", {{"targetId", target}}});
  }
}

Page& Tab::page() {
  const auto open = std::find_if_not(pages_.rbegin(), pages_.rend(), std::mem_fn(&Page::closed));
  if (open == pages_.rend()) throw TaskLost("the tab was closed");
  return *open;
}

bool Tab::allows(std::string_view url) const {
  return origins_.contains(text::origin_of(url));
}

void Tab::confine_to(Origins origins) {
  origins_ = std::move(origins);
  announced_.clear();
}

void Tab::set_attended(bool attended) {
  attended_ = attended;
  for (Page& page : pages_) page.set_attended(attended);
}

bool Tab::lend(const std::function<bool()>& person) {
  holds_.watch({});
  set_attended(true);
  try {
    const bool answer = person();
    set_attended(false);
    return answer;
  } catch (const Failure&) {
    set_attended(false);
    throw;
  }
}

void Tab::return_to_origins(const std::string& url) {
  settle();
  while (!allows(page().url()) && &page() != &pages_.front()) {
    devtools_.post({"Target.closeTarget", {{"targetId", page().target()}}});
    page().mark_closed();
  }
  if (!allows(page().url())) navigate(url);
}

void Tab::set_dialog_handler(const DialogHandler& handler) {
  dialog_handler_ = handler;
  for (Page& page : pages_) page.set_dialog_handler(handler);
}

bool Tab::owns_frame(const std::string& frame) const {
  return std::ranges::count(popups_, frame) > 0 ||
         std::ranges::any_of(pages_, [&](const Page& page) {
           return page.target() == frame || page.frame(frame) != nullptr;
         });
}

bool Tab::judge(const std::string& frame, const std::string& url, const std::string& method) {
  announced_.erase(url);
  posted_.erase(url);
  if (method != "GET") posted_.insert(url);
  if (attended_ || allows(url)) return true;
  const bool popup = std::erase(popups_, frame) > 0;
  const auto window = std::ranges::find(pages_, frame, &Page::target);
  if (!popup && window == pages_.end()) {
    // A frame's first load is a resource of its page. Our frames leaving, and forms, are not.
    const bool leaves = std::ranges::any_of(pages_, [&](const Page& page) {
      return page.frame(frame) != nullptr && page.frame(frame)->loaded &&
             origins_.contains(page.frame(frame)->origin);
    });
    if (method == "GET" && !leaves && !steered_.contains(frame)) return true;
  }
  const bool empty = window != pages_.end() && window != pages_.begin() && !allows(window->url());
  if (popup || empty) devtools_.post({"Target.closeTarget", {{"targetId", frame}}});
  if (empty) window->mark_closed();
  const bool aside = popup || empty || (window == pages_.end() && !steered_.contains(frame));
  if (stopped_.size() < kMostStopped) stopped_.push_back({url, aside});
  return false;
}

void Tab::begin_download(const Json& download) {
  const std::string& url = text::string_field(download, "url");
  const bool foreign_frame = std::ranges::any_of(pages_, [&](const Page& page) {
    const Frame* frame = page.frame(text::string_field(download, "frameId"));
    return frame != nullptr && frame->is_foreign_to(origins_);
  });
  const std::string_view source = std::string_view(url).substr(url.starts_with("blob:") ? 5 : 0);
  downloads_.begin(download, !foreign_frame && (url.starts_with("data:") || allows(source)));
}

void Tab::expect_window(std::string target) {
  popups_.push_back(std::move(target));
  popup_due_ = {};
}

void Tab::claim_if_announced(const std::string& frame, const std::string& url) {
  if (announced_.contains(url) && !owns_frame(frame)) expect_window(frame);
}

void Tab::handle_target(const DevtoolsEvent& event) {
  if (event.method == "Target.targetCreated") {
    const Json& info = text::field(event.params, "targetInfo");
    if (text::string_field(info, "type") == "page" &&
        owns_frame(text::string_field(info, "openerId"))) {
      expect_window(text::string_field(info, "targetId"));
    }
  } else if (event.method == "Target.targetDestroyed") {
    const std::string& target = text::string_field(event.params, "targetId");
    std::erase(popups_, target);
    for (Page& page : pages_) {
      if (page.target() == target) page.mark_closed();
    }
  }
}

void Tab::handle(const DevtoolsEvent& event) {
  if (event.session.empty()) return handle_target(event);
  const auto page =
      std::ranges::find_if(pages_, [&](const Page& one) { return one.has_session(event.session); });
  if (page == pages_.end()) return;
  page->handle(event);
  journal_.handle(event, origins_);
  if (event.method == "Page.windowOpen") {
    popup_due_ = os::Clock::now() + 1s;
  } else if (event.method == "Page.frameRequestedNavigation") {
    const std::string& reason = text::string_field(event.params, "reason");
    const std::string& frame = text::string_field(event.params, "frameId");
    if (text::string_field(event.params, "disposition").starts_with("new")) {
      const std::string& url = text::string_field(event.params, "url");
      announced_.insert(url.substr(0, url.find('#')));
      popup_due_ = os::Clock::now() + 1s;
    }
    steered_.erase(frame);
    if (reason == "anchorClick" || reason.starts_with("formSubmission")) steered_.insert(frame);
  }
}

void Tab::adopt_popups() {
  while (!popups_.empty()) {
    const std::string target = popups_.front();
    const auto ticket =
        devtools_.send({"Target.attachToTarget", {{"targetId", target}, {"flatten", true}}});
    const auto reply = devtools_.await(ticket);
    if (std::erase(popups_, target) == 0 || !reply.error.empty()) continue;
    Page& page = add_page(target, text::string_field(reply.result, "sessionId"));
    page.set_dialog_handler(dialog_handler_);
    page.await_document();
    page.feign_focus();
    if (size_) resize(*size_);
  }
}

void Tab::navigate(const std::string& url) {
  Page& current = page();
  current.activity().forget();
  const auto reply = current.call({"Page.navigate", {{"url", url}}});
  const std::string error = reply ? text::string_field(*reply, "errorText") : "not a valid address";
  const bool downloads = reply && text::flag_field(*reply, "isDownload");
  if (!error.empty() && stopped_.empty() && !downloads) {
    throw Failure("cannot open " + url + ": " + error);
  }
  settle();
}

Attempt Tab::revisit(bool previous) {
  const Json history = page().call({"Page.getNavigationHistory"}).value_or(Json());
  const Json& entries = text::field(history, "entries");
  const auto place =
      static_cast<size_t>(text::integer_field(history, "currentIndex") - (previous ? 1 : 0));
  const std::string url = place < entries.size() ? text::string_field(entries[place], "url") : "";
  if (!allows(url)) {
    // A window that a link opened has no past, and going back from it means closing it.
    if (!previous || &page() == &pages_.front()) {
      return {Attempt::Result::refused, "there is no earlier page on the task's origins"};
    }
    devtools_.post({"Target.closeTarget", {{"targetId", page().target()}}});
    page().mark_closed();
    return {};
  }
  if (posted_.contains(url.substr(0, url.find('#')))) {
    return {Attempt::Result::refused, "it would send a form again"};
  }
  page().activity().expect_navigation();
  page().call(previous ? DevtoolsCommand{"Page.navigateToHistoryEntry",
                                         {{"entryId", text::field(entries[place], "id")}}}
                       : DevtoolsCommand{"Page.reload"});
  return {};
}

void Tab::await_downloads() {
  const os::Deadline deadline = os::Clock::now() + kLongestDownload;
  while (downloads_.is_busy()) {
    if (os::Clock::now() > deadline) return downloads_.cancel();
    devtools_.pump(deadline);
  }
}

void Tab::settle() {
  os::Deadline last_look = os::Clock::now() + kLongestChain;
  for (;;) {
    adopt_popups();
    await_downloads();
    Page& current = page();
    Activity& activity = current.activity();
    const auto is_busy = [&] {
      const os::Deadline now = os::Clock::now();
      for (const std::string& request : holds_.take_released()) {
        activity.expect_request(request);
        last_look = now + kLongestChain;
      }
      if (current.closed() || !popups_.empty()) return false;
      return activity.is_navigating() || (holds_.refused() == nullptr && now < last_look &&
                                          now < std::max(activity.busy_until(), popup_due_));
    };
    while (is_busy()) current.pump(std::max(activity.busy_until(), popup_due_));
    const size_t starts = activity.starts();
    const auto frames = current.frames();
    const bool drawn = !frames.empty() && current.run(frames.front(), "drawn");
    if (frames.empty()) current.pump(os::Deadline::max());
    const bool quiet = drawn && starts == activity.starts() && !is_busy() && popups_.empty();
    if (quiet || (os::Clock::now() > last_look && popups_.empty())) return;
  }
}

bool Tab::await_change(os::Deadline deadline) {
  Page& current = page();
  const size_t starts = current.activity().starts();
  const auto has_changed = [&](const Frame& frame) {
    if (frame.is_foreign_to(origins_)) return false;
    const auto answer = current.run(frame, "hasChanged");
    return !answer || text::flag_field(*answer, "changed");
  };
  while (popups_.empty() && !current.closed() && !downloads_.is_busy() &&
         starts == current.activity().starts() &&
         !std::ranges::any_of(current.frames(), has_changed)) {
    if (os::Clock::now() >= deadline) return false;
    current.pump(deadline);
  }
  settle();
  return true;
}

}  // namespace browser
