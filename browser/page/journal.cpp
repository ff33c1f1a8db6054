#include "browser/page/journal.hpp"

#include <cmath>
#include <set>

#include "text/strings.hpp"
#include "text/url.hpp"

namespace browser {
namespace {

constexpr size_t kMostProblems = 10;
constexpr size_t kMostListed = 100;
constexpr size_t kLineBytes = 500;
constexpr size_t kMessageBytes = 1500;
constexpr std::chrono::seconds kDetailPatience{1};

std::string shown(std::string_view words, const text::Secrets& secrets, size_t bytes = kLineBytes) {
  return text::clip(secrets.redact(words), bytes);
}

std::string line_of(const Exchange& exchange) {
  return (exchange.status >= 400 ? std::to_string(exchange.status) : exchange.error) + " " +
         exchange.method + " " + exchange.url;
}

std::string_view without_query(std::string_view url) {
  return url.substr(0, url.find('?'));
}

// Equal for two failures that are the same thing happening again.
std::string kind_of(const Exchange& exchange) {
  return std::string(without_query(line_of(exchange))) + exchange.caller;
}

std::string kind_of(const ConsoleMessage& message) {
  std::string words = message.parts.empty() ? "" : message.parts.front();
  std::erase_if(words, text::is_digit);
  return words + message.source + message.caller;
}

// The failures that began during steps, and do not also happen by themselves.
template <typename Entry>
std::set<const Entry*> caused_in(const Incidents<Entry>& log, os::Deadline start) {
  std::set<std::string> usual;
  for (const auto& one : log) {
    if (one->failed && !one->by_step) usual.insert(kind_of(*one));
  }
  std::set<const Entry*> caused;
  for (const auto& one : log) {
    if (one->failed && one->by_step && one->time >= start && !usual.contains(kind_of(*one))) {
      caused.insert(one.get());
    }
  }
  return caused;
}

// An app's API is often on another port of its host.
bool goes_to_app(const Exchange& exchange, const Origins& origins) {
  return std::ranges::count(origins, text::host_of(exchange.url), text::host_of) > 0;
}

// Another site's pixels and beacons fail all the time, and no task depends on them.
bool is_tracking(const Exchange& exchange, const Origins& origins) {
  return text::one_of(exchange.type, "Image Ping") && !goes_to_app(exchange, origins);
}

bool is_write_to_app(const Exchange& exchange, const Origins& origins) {
  return !text::one_of(exchange.method, "GET HEAD OPTIONS") &&
         text::one_of(exchange.type, "Document XHR Fetch") && goes_to_app(exchange, origins);
}

// An error page spells a secret with entities, which would hide it from the redaction.
std::string start_of_body(std::string body, const text::Secrets& secrets) {
  constexpr std::pair<const char*, const char*> kEntities[] = {
      {"&quot;", "\""}, {"&#34;", "\""}, {"&#39;", "'"}, {"&#x27;", "'"},
      {"&lt;", "<"},    {"&gt;", ">"},   {"&amp;", "&"}};
  body = secrets.scrub(body);
  for (const auto& [entity, sign] : kEntities) body = text::replace_all(body, entity, sign);
  body = secrets.redact(body);
  std::string squeezed;
  for (const auto word : text::split(body))
    squeezed.append(squeezed.empty() ? "" : " ").append(word);
  return text::clip(squeezed, kLineBytes);
}

Json entry_of(const Exchange& exchange, const Origins& origins, const text::Secrets& secrets) {
  Json entry{{"method", exchange.method}, {"url", shown(exchange.url, secrets)}};
  if (exchange.status != 0) entry["status"] = exchange.status;
  if (exchange.milliseconds) entry["ms"] = std::llround(*exchange.milliseconds);
  if (exchange.is_unanswered()) entry["unanswered"] = true;
  if (!exchange.error.empty()) entry["error"] = exchange.error;
  if (!exchange.cors.empty()) entry["cors"] = shown(exchange.cors, secrets);
  if (!exchange.body.empty() && origins.contains(text::origin_of(exchange.url))) {
    entry["body"] = start_of_body(exchange.body, secrets);
  }
  return entry;
}

Json entry_of(const ConsoleMessage& message, const text::Secrets& secrets) {
  Json entry{{"level", message.level}, {"text", shown(message.words(), secrets, kMessageBytes)}};
  if (!message.source.empty()) entry["source"] = shown(message.source, secrets);
  return entry;
}

// Keeps the latest few, each once.
void add_problem(Json& list, const Json& item) {
  if (const auto same = std::find(list.begin(), list.end(), item); same != list.end()) {
    list.erase(same);
  }
  if (list.size() == kMostProblems) list.erase(list.begin());
  list.push_back(item);
}

// The latest entries. Where there are too many, those that `matters` picks are the last to go.
template <typename Entry, typename Matters>
std::vector<const Entry*> latest_of(const Incidents<Entry>& log, Matters matters) {
  std::vector<const Entry*> kept;
  size_t excess = log.size() - std::min(log.size(), kMostListed);
  for (const auto& one : log) {
    if (excess > 0 && !one->failed && !matters(*one)) {
      --excess;
    } else {
      kept.push_back(one.get());
    }
  }
  kept.erase(kept.begin(), kept.begin() + static_cast<long>(excess));
  return kept;
}

}  // namespace

void Journal::handle(const DevtoolsEvent& event, const Origins& origins) {
  console_.handle(event, origins, acting_);
  network_.handle(event, origins, acting_);
}

void Journal::forget() {
  console_.forget();
  network_.forget();
}

void Journal::resume(std::string_view request) {
  acting_ = true;
  for (const auto& one : network_.exchanges()) {
    if (!one->is_unanswered() || one->method + " " + one->url != request) continue;
    one->by_step = true;
    one->time = os::Clock::now();
  }
}

Trouble Journal::trouble_since(os::Deadline start, const Origins& origins,
                               const text::Secrets& secrets) const {
  Trouble trouble;
  std::vector<std::string> lesser;
  const auto& exchanges = network_.exchanges();
  const auto failed = caused_in(exchanges, start);
  for (auto next = exchanges.begin(); next != exchanges.end(); ++next) {
    const Exchange& one = **next;
    const auto makes_good = [&](const auto& later) {
      return later->method == one.method && later->url == one.url && later->status != 0 &&
             !later->failed;
    };
    const bool writes = is_write_to_app(one, origins);
    if (failed.contains(&one) && !is_tracking(one, origins)) {
      const bool grave = writes && std::none_of(next, exchanges.end(), makes_good);
      (grave ? trouble.lines : lesser).push_back(line_of(one));
      trouble.write_failed = trouble.write_failed || grave;
    } else if (writes && one.by_step && one.time >= start && one.is_unanswered()) {
      lesser.push_back("no answer yet to " + one.method + " " + one.url);
    }
  }
  const auto errors = caused_in(console_.messages(), start);
  for (const auto& one : console_.messages()) {
    if (errors.contains(one.get())) lesser.push_back("console error: " + one->words());
  }
  trouble.lines.insert(trouble.lines.end(), lesser.begin(), lesser.end());
  trouble.lines.resize(std::min(trouble.lines.size(), kMostProblems));
  for (std::string& line : trouble.lines) line = shown(line, secrets, 200);
  return trouble;
}

void Journal::await_details() {
  network_.ask_for_unread_bodies();
  const auto awaits = [](const auto& one) { return one->awaited > 0; };
  const os::Deadline deadline = os::Clock::now() + kDetailPatience;
  while (os::Clock::now() < deadline && (std::ranges::any_of(console_.messages(), awaits) ||
                                         std::ranges::any_of(network_.exchanges(), awaits))) {
    devtools_.pump(deadline);
  }
}

Json Journal::report(const Disclosure& wanted, const Origins& origins,
                     const text::Secrets& secrets) {
  await_details();
  Json fields = Json::object();
  for (const auto& one : console_.messages()) {
    const bool apart = wanted.unrelated && one->failed;
    if (std::exchange(one->told, true) || (!one->failed && one->level != "warning")) continue;
    add_problem(fields[apart         ? "unrelated_errors"
                       : one->failed ? "console_errors"
                                     : "console_warnings"],
                shown(one->words(), secrets));
  }
  for (const auto& one : network_.exchanges()) {
    if (!one->failed || std::exchange(one->told, true)) continue;
    add_problem(fields[wanted.unrelated ? "unrelated_errors" : "failed_requests"],
                shown(line_of(*one), secrets));
    if (!wanted.unrelated) add_problem(fields["network"], entry_of(*one, origins, secrets));
  }
  if (wanted.console) {
    Json& listed = fields["console"] = Json::array();
    const auto warns = [](const ConsoleMessage& one) { return one.level == "warning"; };
    for (const auto* one : latest_of(console_.messages(), warns)) {
      listed.push_back(entry_of(*one, secrets));
    }
  }
  if (wanted.network) {
    Json& listed = fields["network"] = Json::array();
    const auto is_data = [](auto& one) { return text::one_of(one.type, "Document XHR Fetch"); };
    for (const auto* one : latest_of(network_.exchanges(), is_data)) {
      listed.push_back(entry_of(*one, origins, secrets));
    }
  }
  return fields;
}

}  // namespace browser
