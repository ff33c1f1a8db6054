#include "browser/page/console_log.hpp"

#include "browser/page/scripts.hpp"
#include "text/strings.hpp"
#include "text/url.hpp"

namespace browser {
namespace {

constexpr size_t kMostMessages = 200;
constexpr size_t kMostValuesLogged = 20;
constexpr long kMostBeingSpelled = 30;  // A page that logs without end must not be slowed by us.

bool has_fields(const Json& value) {
  return value.contains("preview") &&
         !text::one_of(text::string_field(value, "subtype"), "error node date regexp promise");
}

// The browser shortens a long text in a preview, and a part of a secret is not recognised as one.
bool is_previewed_in_full(const Json& field) {
  return text::string_field(field, "type") != "object" &&
         !text::contains(text::string_field(field, "value"), "…");
}

bool needs_spelling(const Json& value) {
  const Json& preview = text::field(value, "preview");
  return has_fields(value) &&
         (text::flag_field(preview, "overflow") || preview.contains("entries") ||
          text::string_field(value, "subtype") == "proxy" ||
          !std::ranges::all_of(text::field(preview, "properties"), is_previewed_in_full));
}

// A value as far as the event shows it, which is all there is if the page then navigates.
std::string previewed(const Json& value) {
  if (const Json& plain = text::field(value, "value"); value.contains("value")) {
    return plain.is_string() ? plain.get<std::string>() : text::dump(plain);
  }
  if (!has_fields(value)) {
    return text::string_field(value, value.contains("description") ? "description" : "type");
  }
  const bool is_list = text::string_field(value, "subtype") == "array";
  std::vector<std::string> fields;
  for (const Json& field : text::field(text::field(value, "preview"), "properties")) {
    const std::string& shown = text::string_field(field, "value");
    const bool is_text = text::string_field(field, "type") == "string";
    fields.push_back((is_list ? "" : text::string_field(field, "name") + ": ") +
                     (!is_previewed_in_full(field) && is_text ? "\"…\""
                      : is_text                               ? text::dump(shown)
                                                              : shown));
  }
  if (text::flag_field(text::field(value, "preview"), "overflow")) fields.emplace_back("…");
  return (is_list ? "[" : "{") + text::join(fields, ", ") + (is_list ? "]" : "}");
}

std::string_view level_of(std::string_view type) {
  if (type == "assert") return "error";
  if (type == "verbose") return "debug";
  return text::one_of(type, "error warning info debug") ? type : "log";
}

}  // namespace

std::string ConsoleMessage::words() const {
  if (parts.empty()) return "";
  const std::string& format = parts.front();
  std::string filled;
  size_t next = 1;
  for (size_t at = 0; at < format.size(); ++at) {
    if (format[at] == '%' && next < parts.size() && text::contains("sdifoOc", format[at + 1])) {
      const std::string& part = parts[next++];
      if (format[++at] != 'c') filled += part;  // `%c` takes a style.
    } else {
      filled += format[at];
    }
  }
  for (; next < parts.size(); ++next) filled.append(" ").append(parts[next]);
  return filled;
}

void ConsoleLog::add(std::string_view level, const Json& values, const Json& stack,
                     const std::string& session, bool by_step) {
  const long busy = std::ranges::count_if(messages_, [](auto& one) { return one->awaited > 0; });
  const auto message = add_incident(messages_, kMostMessages, by_step);
  message->level = level_of(level);
  message->failed = message->level == "error";
  message->caller = outermost_place(stack);
  if (const Json& frames = text::field(stack, "callFrames"); !frames.empty()) {
    message->source = place_of(frames.front());
  }
  for (const Json& value : values) {
    const size_t place = message->parts.size();
    if (place == kMostValuesLogged) break;
    message->parts.push_back(text::clip(previewed(value), kKeptBytes));
    if (!needs_spelling(value) || (busy >= kMostBeingSpelled && !message->failed)) continue;
    ++message->awaited;
    const Json call{{"functionDeclaration", kLoggedScript},
                    {"objectId", text::field(value, "objectId")},
                    {"silent", true}};
    devtools_.post({"Runtime.callFunctionOn", call, session}, [=](const Devtools::Reply& reply) {
      --message->awaited;
      const std::string& spelled = text::string_field(text::field(reply.result, "result"), "value");
      if (!spelled.empty()) message->parts[place] = text::clip(spelled, kKeptBytes);
    });
  }
}

void ConsoleLog::handle(const DevtoolsEvent& event, const Origins& origins, bool by_step) {
  const auto context_of = [&](const Json& source) {
    return std::pair(event.session, text::integer_field(source, "executionContextId"));
  };
  const auto as_value = [](const Json& source) {
    return Json{{"value", text::string_field(source, "text")}};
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
    add("error", Json::array({as_value(details), text::field(details, "exception")}),
        text::field(details, "stackTrace"), event.session, by_step);
    if (messages_.back()->source.empty()) messages_.back()->source = place_of(details);
  } else if (event.method == "Runtime.consoleAPICalled") {
    const std::string& type = text::string_field(event.params, "type");
    if (!contexts_.contains(context_of(event.params)) || type == "endGroup") return;
    add(type, text::field(event.params, "args"), text::field(event.params, "stackTrace"),
        event.session, by_step);
  } else if (event.method == "Log.entryAdded") {
    const Json& entry = text::field(event.params, "entry");
    // The log of requests has the first, and the second is advice for Chrome's own features.
    if (text::one_of(text::string_field(entry, "source"), "network recommendation") ||
        !origins.contains(text::origin_of(text::string_field(entry, "url")))) {
      return;
    }
    add(text::string_field(entry, "level"), Json::array({as_value(entry)}),
        text::field(entry, "stackTrace"), event.session, by_step);
  }
}

}  // namespace browser
