#include "browser/page/holds.hpp"

#include <algorithm>

#include "browser/devtools/base64.hpp"
#include "text/strings.hpp"

namespace browser {
namespace {

constexpr size_t kLongestPartRead = size_t{1} << 20;  // In base64, so a multiple of four.

Outgoing outgoing_from(const Json& request) {
  Outgoing outgoing{text::string_field(request, "method"), text::string_field(request, "url"),
                    text::field(request, "headers")};
  for (const Json& part : text::field(request, "postDataEntries")) {
    const std::string_view encoded = text::string_field(part, "bytes");
    outgoing.body += from_base64(encoded.substr(0, kLongestPartRead));
  }
  return outgoing;
}

}  // namespace

Json pausing(std::string_view types) {
  Json patterns = Json::array();
  for (const auto type : text::split(types)) patterns.push_back({{"resourceType", type}});
  return {{"patterns", patterns}};
}

bool Holds::keep(const DevtoolsEvent& paused) {
  if (!watch_) return false;
  const auto param = [&](std::string_view name) { return text::string_field(paused.params, name); };
  const Outgoing request = outgoing_from(text::field(paused.params, "request"));
  std::string effect = watch_->effect_of(request);
  if (effect.empty()) return false;
  const Paused& kept = paused_.emplace_back(
      Paused{param("requestId"), paused.session, param("networkId"),
             request.method + " " + request.url, param("resourceType") == "Document"});
  if (!hold_) hold_ = Hold{watch_->step, watch_->name, std::move(effect), kept.name, !reviewer_};
  return true;
}

void Holds::review() {
  if (hold_ && !refused_ && reviewer_) {
    refused_ = true;
    if (reviewer_(Hold(*hold_))) release();
  }
  if (refused_) drop_navigations();
}

void Holds::drop_navigations() {
  if (std::ranges::any_of(paused_, &Paused::navigates)) drop();
}

bool Holds::release() {
  watch_.reset();
  hold_.reset();
  refused_ = false;
  bool sent = false;
  for (const Paused& one : std::exchange(paused_, {})) {
    const auto ticket =
        devtools_.send({"Fetch.continueRequest", {{"requestId", one.id}}, one.session});
    if (!devtools_.await(ticket).error.empty()) continue;
    sent = true;
    if (!one.navigates && !one.network_id.empty()) released_.push_back(one.network_id);
  }
  return sent;
}

void Holds::drop() {
  for (Paused& one : std::exchange(paused_, {})) {
    devtools_.post(
        {"Fetch.failRequest", {{"requestId", one.id}, {"errorReason", "Aborted"}}, one.session});
    if (!one.navigates) dropped_.push_back(std::move(one.name));
  }
  hold_.reset();
  refused_ = false;
}

}  // namespace browser
