#include "browser/page/activity.hpp"

#include "text/strings.hpp"
#include "text/url.hpp"

namespace browser {

namespace {

constexpr std::chrono::milliseconds kShortBody{15};  // How long one is given to arrive.

// Whether the body comes with its headers, or at once after them.
bool is_short(const Json& response) {
  for (const auto& [name, value] : text::field(response, "headers").items()) {
    if (text::lower(name) == "content-length") {
      return value.is_string() && value.get<std::string>().size() <= 4;
    }
  }
  return text::integer_field(response, "status") == 204;
}

}  // namespace

using namespace std::chrono_literals;

void Activity::begin(const std::string& id, std::chrono::milliseconds patience) {
  const os::Deadline now = os::Clock::now();
  if (++starts_ % 256 == 0) {
    std::erase_if(pending_, [&](const auto& entry) { return entry.second < now; });
  }
  pending_[id] = now + patience;
}

void Activity::shorten(const std::string& id, std::chrono::milliseconds patience) {
  const auto found = pending_.find(id);
  if (found != pending_.end()) found->second = std::min(found->second, os::Clock::now() + patience);
}

void Activity::handle(const DevtoolsEvent& event) {
  const auto param = [&](std::string_view name) -> const std::string& {
    return text::string_field(event.params, name);
  };
  if (event.method == "Page.frameRequestedNavigation") {
    if (param("disposition") == "currentTab" && param("url").starts_with("http")) {
      begin(param("frameId"), 500ms);
    }
  } else if (event.method == "Page.frameStartedLoading") {
    begin(param("frameId"), param("frameId") == main_frame_ ? 30s : 2s);
  } else if (event.method == "Page.domContentEventFired") {
    shorten(main_frame_, 1s);
  } else if (event.method == "Page.frameStoppedLoading" ||
             (event.method == "Page.frameDetached" && param("reason") != "swap")) {
    pending_.erase(param("frameId"));
  } else if (event.method == "Page.frameNavigated") {
    // The requests of the document that has gone never finish.
    if (text::string_field(text::field(event.params, "frame"), "id") != main_frame_) return;
    std::erase_if(pending_, [&](const auto& entry) { return entry.first != main_frame_; });
  } else if (event.method == "Network.requestWillBeSent") {
    // A worker's script has no loader, and finishes where we do not listen.
    if (!text::one_of(param("type"), "XHR Fetch Script") || param("loaderId").empty()) return;
    const std::string& url = text::string_field(text::field(event.params, "request"), "url");
    begin(param("requestId"), text::host_of(url) == text::host_of(param("documentURL")) ? 5s : 2s);
  } else if (event.method == "Network.responseReceived") {
    // A stream never finishes, nor does a body that nobody reads.
    shorten(param("requestId"),
            is_short(text::field(event.params, "response")) ? kShortBody : 500ms);
  } else if (event.method == "Network.dataReceived") {
    const auto found = pending_.find(param("requestId"));
    if (found != pending_.end() && found->second < os::Clock::now() + kShortBody)
      pending_.erase(found);
  } else if (event.method == "Network.loadingFinished" || event.method == "Network.loadingFailed") {
    pending_.erase(param("requestId"));
  }
}

bool Activity::is_navigating() const {
  const auto found = pending_.find(main_frame_);
  return found != pending_.end() && found->second > os::Clock::now();
}

os::Deadline Activity::busy_until() const {
  os::Deadline last;
  for (const auto& [id, deadline] : pending_) last = std::max(last, deadline);
  return last;
}

}  // namespace browser
