#include "browser/page/network_log.hpp"

#include "browser/devtools/base64.hpp"
#include "text/strings.hpp"
#include "text/url.hpp"

namespace browser {
namespace {

constexpr size_t kMostExchanges = 500;
constexpr size_t kMostOpenRequests = 2000;
constexpr const char* kCancelled = "net::ERR_ABORTED";

double time_of(const DevtoolsEvent& event) {
  return text::number_field(event.params, "timestamp").value_or(0);
}

// The browser asks for icons and preflights by itself. A failed preflight shows in its request.
bool is_browsers_own(const Json& sent, const std::string& url) {
  return text::string_field(text::field(sent, "initiator"), "type") == "preflight" ||
         (text::string_field(sent, "type") == "Other" && text::contains(url, "icon"));
}

void note_failure(const Json& failure, Exchange& exchange) {
  const Json& cors = text::field(failure, "corsErrorStatus");
  exchange.cors = text::trim(text::string_field(cors, "corsError") + " " +
                             text::string_field(cors, "failedParameter"));
  const bool cancelled = text::flag_field(failure, "canceled");
  if (cancelled && exchange.status != 0) return;
  exchange.error = text::string_field(failure, "errorText");
  if (exchange.error.empty())
    exchange.error = "blocked:" + text::string_field(failure, "blockedReason");
  exchange.failed = !cancelled;
}

}  // namespace

void NetworkLog::begin(const DevtoolsEvent& event, const Origins& origins, bool by_step) {
  const auto param = [&](std::string_view name) { return text::string_field(event.params, name); };
  const Json& request = text::field(event.params, "request");
  const std::string& url = text::string_field(request, "url");
  if (!origins.contains(text::origin_of(param("documentURL"))) || !url.starts_with("http") ||
      is_browsers_own(event.params, url)) {
    return;
  }
  if (open_.size() == kMostOpenRequests) open_.clear();
  const auto exchange = add_incident(exchanges_, kMostExchanges, by_step);
  exchange->method = text::string_field(request, "method");
  exchange->url = text::clip(url, kKeptBytes);
  exchange->type = param("type");
  exchange->caller = outermost_place(text::field(text::field(event.params, "initiator"), "stack"));
  open_[param("requestId")] = {exchange, event.session, param("frameId"), param("loaderId"),
                               time_of(event)};
}

void NetworkLog::ask_for_body(const std::string& id, const Open& open, const char* method) {
  ++open.exchange->awaited;
  const auto receive = [exchange = open.exchange](const Devtools::Reply& reply) {
    --exchange->awaited;
    const bool partial = reply.result.contains("bufferedData");
    const std::string& given = text::string_field(reply.result, partial ? "bufferedData" : "body");
    const bool encoded = partial || text::flag_field(reply.result, "base64Encoded");
    const std::string body = text::clip(encoded ? from_base64(given) : given, kKeptBytes);
    if (!body.empty() && !text::contains(body, '\0')) exchange->body = body;
  };
  devtools_.post({method, {{"requestId", id}}, open.session}, receive);
}

void NetworkLog::ask_for_unread_bodies() {
  for (auto& [id, open] : open_) {
    if (open.wants_body && !open.exchange->told && open.exchange->body.empty()) {
      ask_for_body(id, open, "Network.streamResourceContent");
    }
  }
}

void NetworkLog::handle(const DevtoolsEvent& event, const Origins& origins, bool by_step) {
  if (event.method == "Page.frameNavigated") {
    // Nothing more is heard of the requests of the document that has gone.
    const Json& frame = text::field(event.params, "frame");
    std::erase_if(open_, [&](const auto& entry) {
      const Open& open = entry.second;
      const bool gone = open.frame == text::string_field(frame, "id") &&
                        open.loader != text::string_field(frame, "loaderId");
      if (gone && open.exchange->is_unanswered()) open.exchange->error = kCancelled;
      return gone;
    });
    return;
  }
  if (!event.method.starts_with("Network.")) return;
  const bool sent = event.method == "Network.requestWillBeSent";
  const bool answered = event.method == "Network.responseReceived";
  const bool failed = event.method == "Network.loadingFailed";
  const bool finished = event.method == "Network.loadingFinished";
  const auto found = open_.find(text::string_field(event.params, "requestId"));
  if (found != open_.end() && (sent || answered || failed || finished)) {
    Open& open = found->second;
    Exchange& exchange = *open.exchange;
    exchange.milliseconds = (time_of(event) - open.start) * 1000;
    if (sent || answered) {
      const Json& response = text::field(event.params, sent ? "redirectResponse" : "response");
      exchange.status = text::integer_field(response, "status");
      exchange.failed = exchange.status >= 400;
      open.wants_body = exchange.failed && origins.contains(text::origin_of(exchange.url));
    }
    if (failed) note_failure(event.params, exchange);
    if (finished && open.wants_body) ask_for_body(found->first, open, "Network.getResponseBody");
    if (!answered) open_.erase(found);
  }
  if (sent) begin(event, origins, by_step);
}

}  // namespace browser
