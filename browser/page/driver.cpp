#include "browser/page/driver.hpp"

#include <unistd.h>

#include <filesystem>

#include "browser/failure.hpp"

namespace browser {
namespace {

constexpr int kCookieFileVersion = 1;

// Chromium keeps the others itself. These it would drop, and most logins with them.
Json session_cookies(const Json& all) {
  Json kept = Json::array();
  for (Json cookie : all) {
    if (!text::flag_field(cookie, "session")) continue;
    for (const char* key : {"session", "expires", "size"}) cookie.erase(key);
    kept.push_back(std::move(cookie));
  }
  return kept;
}

}  // namespace

Driver::Driver(const Identity& identity, std::string executable, bool headed,
               std::function<void()> interrupt)
    : executable_(std::move(executable)), headed_(headed), interrupt_(std::move(interrupt)) {
  if (identity.attach) {
    attachment_ = attach_to_chrome(*identity.attach, interrupt_);
    connect(*attachment_);
  } else {
    profile_.emplace(identity.profile);
    start();
  }
}

Driver::~Driver() {
  try {
    drop_held_requests();
    if (profile_ && profile_->persists()) stop();
    if (!attachment_) return;
    for (Tab& tab : tabs_) tab.close();
    // The socket must stay open until Chrome has read that.
    devtools_->set_interrupt({});
    devtools_->call({"Browser.getVersion"});
  } catch (...) {
    return;  // The browser has gone, and there is nothing left to save or close.
  }
}

void Driver::connect(Channel& channel) {
  devtools_.emplace(channel, [this](const DevtoolsEvent& event) { handle(event); });
  devtools_->set_interrupt(interrupt_);
  devtools_->call({"Target.setDiscoverTargets", {{"discover", true}}});
}

void Driver::start() {
  chromium_.emplace(executable_, *profile_, headed_);
  try {
    connect(chromium_->channel());
  } catch (const BrowserLost& lost) {
    throw BrowserLost(std::string(lost.what()) + " at its start. " + chromium_->last_words());
  }
  devtools_->call({"Fetch.enable", pausing("Document " + std::string(kScriptedRequests))});
  admit_downloads(false);
  const auto saved = text::parse_json(os::read_file(cookie_path(), size_t{16} << 20).value_or(""));
  if (saved && text::integer_field(*saved, "version") == kCookieFileVersion) {
    devtools_->await(
        devtools_->send({"Storage.setCookies", {{"cookies", text::field(*saved, "cookies")}}}));
  }
}

void Driver::stop() {
  if (!devtools_) return;
  devtools_->set_interrupt({});
  drop_held_requests();
  const Json jar = devtools_->call({"Storage.getCookies"});
  const Json saved{{"version", kCookieFileVersion},
                   {"cookies", session_cookies(text::field(jar, "cookies"))}};
  os::replace_file(cookie_path(), text::dump(saved));
  working_ = nullptr;
  tabs_.clear();
  devtools_.reset();
  chromium_.reset();
}

void Driver::restart_with_window() {
  try {
    stop();
    headed_ = true;
    start();
  } catch (const Failure& failure) {
    throw BrowserLost(failure.what());  // A browser that is half started has no guard yet.
  }
}

void Driver::drop_held_requests() {
  for (Tab& tab : tabs_) tab.holds().drop();
}

void Driver::admit_downloads(bool admitted) {
  admits_downloads_ = admitted;
  Json behavior{{"behavior", admitted ? "allowAndName" : "deny"}, {"eventsEnabled", true}};
  if (admitted) behavior["downloadPath"] = staging_path();
  devtools_->post({"Browser.setDownloadBehavior", behavior});
}

void Driver::begin_task(Tab& tab, const std::string& downloads) {
  if (attachment_ && !downloads.empty()) {
    throw Failure("your own Chrome keeps downloads where it always does: leave `downloads` out");
  }
  working_ = &tab;
  if (attachment_) {
    devtools_->call({"Fetch.enable", pausing("Document")});
    return;
  }
  tab.downloads().open(staging_path(), downloads);
  if (!downloads.empty()) admit_downloads(true);
}

void Driver::end_task() {
  for (Tab& tab : tabs_) tab.holds().drop_navigations();
  if (attachment_) devtools_->post({"Fetch.disable"});
  if (!admits_downloads_) return;
  admit_downloads(false);
  for (Tab& tab : tabs_) {
    tab.downloads().cancel();
    tab.downloads().open("", "");
  }
  std::error_code ignored;  // What was refused may have arrived whole before it was cancelled.
  std::filesystem::remove_all(staging_path(), ignored);
}

void Driver::handle_download(const DevtoolsEvent& event) {
  Tab* owner = working_;
  for (Tab& tab : tabs_) {
    if (event.method == "Browser.downloadProgress") tab.downloads().advance(event.params);
    if (tab.owns_frame(text::string_field(event.params, "frameId"))) owner = &tab;
  }
  if (event.method == "Browser.downloadWillBegin" && owner != nullptr) {
    owner->begin_download(event.params);
  }
}

Tab& Driver::open_tab() {
  Json where{{"url", "about:blank"}};
  if (attachment_) where["background"] = true;
  working_ = nullptr;
  const std::string target =
      text::string_field(devtools_->call({"Target.createTarget", where}), "targetId");
  const Json attached =
      devtools_->call({"Target.attachToTarget", {{"targetId", target}, {"flatten", true}}});
  const Host host = attachment_ ? Host::attached : headed_ ? Host::headed : Host::headless;
  Tab& tab =
      tabs_.emplace_back(*devtools_, target, text::string_field(attached, "sessionId"), host);
  tab.page().feign_focus();
  return tab;
}

void Driver::close_tab(Tab& tab) {
  tab.close();
  if (working_ == &tab) working_ = nullptr;
  tabs_.remove_if([&](const Tab& other) { return &other == &tab; });
}

void Driver::handle(const DevtoolsEvent& event) {
  if (event.method.starts_with("Browser.download")) return handle_download(event);
  if (event.method == "Fetch.requestPaused") return judge_request(event);
  for (Tab& tab : tabs_) tab.handle(event);
  // In a browser of our own, a window that names no opener is still some task's doing.
  const Json& info = text::field(event.params, "targetInfo");
  if (event.method == "Target.targetCreated" && text::string_field(info, "type") == "page" &&
      !info.contains("openerId") && !attachment_ && working_ != nullptr) {
    working_->expect_window(text::string_field(info, "targetId"));
  }
}

void Driver::judge_request(const DevtoolsEvent& paused) {
  const std::string& frame = text::string_field(paused.params, "frameId");
  const Json& request = text::field(paused.params, "request");
  const std::string& url = text::string_field(request, "url");
  const bool navigates = text::string_field(paused.params, "resourceType") == "Document";
  // In the person's Chrome, only its address tells a window with no opener from one of theirs.
  if (navigates && attachment_ && working_ != nullptr) working_->claim_if_announced(frame, url);
  // A frame that is not announced yet, or a service worker, belongs to the latest task unless it
  // may be the person's own.
  Tab* owner = attachment_ && navigates ? nullptr : working_;
  for (Tab& tab : tabs_) {
    if (tab.owns_frame(frame)) owner = &tab;
  }
  const bool allowed =
      !navigates ||
      (owner == nullptr ? attachment_ != nullptr
                        : owner->judge(frame, url, text::string_field(request, "method")));
  if (allowed && owner != nullptr && owner->holds().keep(paused)) return;
  Json verdict{{"requestId", text::field(paused.params, "requestId")}};
  if (!allowed) verdict["errorReason"] = "Aborted";  // Which leaves the page as it is.
  devtools_->post(
      {allowed ? "Fetch.continueRequest" : "Fetch.failRequest", verdict, paused.session});
}

}  // namespace browser
