#include "browser/page/problems.hpp"

#include "text/strings.hpp"
#include "text/url.hpp"

namespace browser {
namespace {

constexpr size_t kMostProblems = 10;
constexpr size_t kMostOpenRequests = 2000;
constexpr size_t kKeptBytes = 8000;  // Far more than is shown, since secrets go before the cut.
constexpr size_t kShownBytes = 300;

void add_problem(std::vector<std::string>& list, std::string_view words) {
  std::string kept = text::clip(words, kKeptBytes);
  std::erase(list, kept);
  if (list.size() == kMostProblems) list.erase(list.begin());
  list.push_back(std::move(kept));
}

// A value of the page's script, as its console would begin to show it.
std::string shown_object(const Json& object) {
  const Json& value = text::field(object, "value");
  if (value.is_string()) return value.get<std::string>();
  return value.is_null() ? text::string_field(object, "description") : text::dump(value);
}

}  // namespace

void Problems::handle_script(const DevtoolsEvent& event, const Origins& origins) {
  const auto context_of = [&](const Json& source) {
    return std::pair(event.session, text::integer_field(source, "executionContextId"));
  };
  if (event.method == "Runtime.executionContextCreated") {
    const Json& context = text::field(event.params, "context");
    if (origins.contains(text::string_field(context, "origin"))) {
      contexts_.emplace(event.session, text::integer_field(context, "id"));
    }
  } else if (event.method == "Runtime.executionContextDestroyed") {
    contexts_.erase(context_of(event.params));
  } else if (event.method == "Runtime.executionContextsCleared") {
    std::erase_if(contexts_, [&](const auto& one) { return one.first == event.session; });
  } else if (event.method == "Runtime.exceptionThrown") {
    const Json& details = text::field(event.params, "exceptionDetails");
    if (!contexts_.contains(context_of(details))) return;
    add_problem(console_errors_, text::string_field(details, "text") + " " +
                                     shown_object(text::field(details, "exception")));
  } else if (event.method == "Runtime.consoleAPICalled" &&
             text::one_of(text::string_field(event.params, "type"), "error assert") &&
             contexts_.contains(context_of(event.params))) {
    std::vector<std::string> parts;
    for (const Json& part : text::field(event.params, "args")) parts.push_back(shown_object(part));
    add_problem(console_errors_, text::join(parts, " "));
  }
}

void Problems::handle_request(const DevtoolsEvent& event, const Origins& origins) {
  const std::string& id = text::string_field(event.params, "requestId");
  if (event.method == "Network.requestWillBeSent") {
    const Json& request = text::field(event.params, "request");
    const std::string& url = text::string_field(request, "url");
    if (requests_.size() == kMostOpenRequests) requests_.clear();
    if (origins.contains(text::origin_of(text::string_field(event.params, "documentURL"))) &&
        url.starts_with("http") && !url.ends_with("/favicon.ico")) {
      requests_[id] = text::string_field(request, "method") + " " + url;
    }
    return;
  }
  const auto request = requests_.find(id);
  if (request == requests_.end()) return;
  if (event.method == "Network.responseReceived") {
    const long long status = text::integer_field(text::field(event.params, "response"), "status");
    if (status < 400) return;
    add_problem(failed_requests_, std::to_string(status) + " " + request->second);
  } else if (event.method == "Network.loadingFailed") {
    if (!text::flag_field(event.params, "canceled")) {
      add_problem(failed_requests_,
                  text::string_field(event.params, "errorText") + " " + request->second);
    }
  } else if (event.method != "Network.loadingFinished") {
    return;
  }
  requests_.erase(request);
}

void Problems::handle(const DevtoolsEvent& event, const Origins& origins) {
  if (event.method.starts_with("Runtime.")) handle_script(event, origins);
  if (event.method.starts_with("Network.")) handle_request(event, origins);
}

Json Problems::take(const text::Secrets& secrets) {
  Json fields = Json::object();
  const auto give = [&](const char* key, const std::vector<std::string>& list) {
    for (const std::string& one : list) {
      fields[key].push_back(text::clip(secrets.redact(one), kShownBytes));
    }
  };
  give("console_errors", console_errors_);
  give("failed_requests", failed_requests_);
  forget();
  return fields;
}

void Problems::forget() {
  console_errors_.clear();
  failed_requests_.clear();
}

}  // namespace browser
