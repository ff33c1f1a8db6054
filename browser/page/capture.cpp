#include "browser/page/capture.hpp"

#include <algorithm>
#include <unordered_map>

#include "browser/failure.hpp"
#include "browser/page/accessible.hpp"
#include "browser/page/scripts.hpp"
#include "text/redact.hpp"
#include "text/strings.hpp"
#include "text/url.hpp"

namespace browser {
namespace {

constexpr int kCaptureAttempts = 5;
constexpr int kMostRereads = 4;  // Each may reach into one more level of closed roots.

// The script marks a field's value in a line as \1 name \2 value \3.
std::string with_field_values(std::string_view line) {
  std::string plain;
  for (;;) {
    const size_t start = line.find('\1');
    const size_t middle = line.find('\2', start);
    const size_t end = line.find('\3', middle);
    if (end == std::string_view::npos) return plain.append(line);
    const std::string_view value = line.substr(middle + 1, end - middle - 1);
    const bool secret = text::is_secret_value(line.substr(start + 1, middle - start - 1), value);
    plain.append(line.substr(0, start)).append("[").append(secret ? "(hidden)" : value).append("]");
    line.remove_prefix(end + 1);
  }
}

std::optional<Json> read_frame(Tab& tab, const Frame& frame, long long id, bool annotated,
                               const Capture* earlier) {
  Page& page = tab.page();
  // One session runs these in order, so only the last is waited for.
  const Json hear{{"expression", "hearListeners()"}, {"uniqueContextId", frame.own_context}};
  const Json announce{{"expression", kListenersScript},
                      {"uniqueContextId", frame.page_context},
                      {"includeCommandLineAPI", true},
                      {"silent", true}};
  page.post({"Runtime.evaluate", hear, frame.session});
  page.post({"Runtime.evaluate", announce, frame.session});
  const Json arguments = Json::array({id, tab.origins(), kMostElements, kMostLines, annotated,
                                      earlier == nullptr ? -1 : earlier->snapshot.id});
  for (int rereads = 0;; ++rereads) {
    auto table = page.run(frame, "snapshot", arguments);
    if (!table || rereads == kMostRereads) return table;
    const bool learned =
        (text::integer_field(*table, "hosts") > 0 && reveal_closed_roots(page, frame)) ||
        (text::integer_field(*table, "doubts") > 0 && settle_doubts(page, frame));
    if (!learned) return table;
  }
}

void append_frame(const Json& table, const Frame& frame, const text::Secrets& secrets,
                  Capture& whole) {
  Snapshot& snapshot = whole.snapshot;
  const Json& rows = text::field(table, "elements");
  if (table.contains("excess") || snapshot.elements.size() + rows.size() > kMostElements) {
    throw Failure("the page has more than " + std::to_string(kMostElements) + " controls or " +
                  std::to_string(kMostLines) + " lines");
  }
  size_t slot = 0;
  for (const Json& row : rows) {
    Element& element = snapshot.elements.emplace_back(read_element(row, secrets));
    element.frame = whole.frames.size();
    element.slot = slot++;
  }
  slot = 0;
  for (const Json& line : text::field(table, "lines")) {
    snapshot.lines.push_back({secrets.scrub(with_field_values(line[0].get<std::string>())),
                              line[1] == 1, line[2] == 1, line[3] == 1, "", whole.frames.size(),
                              slot++});
  }
  snapshot.position += text::string_field(table, "position");
  snapshot.unsent = snapshot.unsent || text::flag_field(table, "unsent");
  whole.frames.push_back(frame);
}

void number_twins(std::vector<Element>& elements) {
  std::unordered_map<std::string, Element*> last;
  for (Element& element : elements) {
    Element*& previous = last[describe(element)];
    if (previous != nullptr) {
      previous->twin = std::max<size_t>(previous->twin, 1);
      element.twin = previous->twin + 1;
    }
    previous = &element;
  }
}

void append_children(Tab& tab, const std::vector<Frame>& frames, const std::string& parent,
                     const text::Secrets& secrets, bool annotated, Capture& whole) {
  for (const Frame& frame : frames) {
    if (frame.parent != parent) continue;
    const auto owner = tab.page().run_on_owner(frame, "showsFrame");
    if (!owner || !text::flag_field(*owner, "shown")) continue;
    auto& foreign = whole.snapshot.foreign;
    if (frame.is_foreign_to(tab.origins())) {
      if (foreign.size() < 5 && std::ranges::count(foreign, frame.origin) == 0) {
        foreign.push_back(frame.origin);
      }
    } else if (const auto table = read_frame(tab, frame, whole.snapshot.id, annotated, nullptr);
               table && !table->contains("foreign")) {
      append_frame(*table, frame, secrets, whole);
      append_children(tab, frames, frame.id, secrets, annotated, whole);
    }
  }
}

}  // namespace

Element read_element(const Json& row, const text::Secrets& secrets) {
  Element element;
  const auto shown = [&](std::string_view key, size_t bytes) {
    const std::string& source = text::string_field(row, key);
    if (source.empty()) return source;
    const std::string redacted = secrets.redact(source);
    if (redacted != source && text::one_of(key, "label hint value")) element.shows_secret = true;
    return text::clip(redacted, bytes);
  };
  element.role = text::string_field(row, "role");
  element.label = shown("label", 160);
  element.context = shown("context", 100);
  element.detail = shown("detail", 100);
  element.name = shown("name", 40);
  element.hint = shown("hint", 60);
  element.value = shown("value", 100);
  if (!element.value.empty() && text::is_secret_value(element.name, element.value)) {
    element.value = "(hidden)";
  }
  if (element.value == "(hidden)" && element.role != "password") element.shows_secret = true;
  if (const auto plain = text::strings_field(row, "plain"); plain.size() == 2) {
    element.plain = {plain[0], text::clip(secrets.redact(plain[1]), 160)};
  }
  element.titles_task = text::flag_field(row, "task");
  element.face = shown("face", 160);
  element.href = shown("href", 300);
  element.submits = shown("submits", 160);
  element.action = text::string_field(row, "action");
  element.state = text::strings_field(row, "state");
  for (const std::string& option : text::strings_field(row, "options")) {
    element.options.push_back(text::clip(secrets.redact(option), 40));
  }
  if (!row.contains("can"))
    element.can = {Operation::click, Operation::hover, Operation::key, Operation::drag};
  for (const std::string_view name : text::split(text::string_field(row, "can"))) {
    element.can.push_back(operation_named(name).value());
  }
  element.depth = static_cast<size_t>(text::integer_field(row, "depth"));
  return element;
}

Capture capture(Tab& tab, const text::Secrets& secrets, bool annotated, const Capture* earlier) {
  static long long last_id = 0;
  if (earlier != nullptr && earlier->frames.size() != 1) earlier = nullptr;
  for (int attempt = 0; attempt < kCaptureAttempts; ++attempt) {
    if (attempt > 0) tab.settle();
    Capture whole;
    whole.snapshot.id = ++last_id;
    const auto frames = tab.page().frames();
    const auto table = frames.empty()
                           ? std::nullopt
                           : read_frame(tab, frames.front(), whole.snapshot.id, annotated, earlier);
    if (!table) continue;
    const bool foreign = table->contains("foreign");
    const std::string& url = text::string_field(*table, foreign ? "foreign" : "url");
    if (url.starts_with("chrome-error:")) throw Failure("cannot load " + tab.page().url());
    whole.snapshot.url = secrets.scrub(url);
    if (foreign) return whole;
    whole.snapshot.title = secrets.scrub(text::string_field(*table, "title"));
    if (earlier != nullptr && !table->contains("elements"))
      whole.snapshot.elements = earlier->snapshot.elements;
    append_frame(*table, frames.front(), secrets, whole);
    append_children(tab, frames, frames.front().id, secrets, annotated, whole);
    number_twins(whole.snapshot.elements);
    redact_lines(whole.snapshot.lines);
    return whole;
  }
  throw Failure("the page keeps navigating, and cannot be read");
}

}  // namespace browser
