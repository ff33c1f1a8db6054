#include "browser/page/capture.hpp"

#include <algorithm>
#include <unordered_map>

#include "browser/failure.hpp"
#include "browser/page/scripts.hpp"
#include "text/redact.hpp"
#include "text/strings.hpp"
#include "text/url.hpp"

namespace browser {
namespace {

constexpr int kCaptureAttempts = 5;
constexpr int kMostHostsAtOnce = 40;
constexpr int kDeepestClosedRoot = 3;

Element read_element(const Json& row, const text::Secrets& secrets) {
  const auto shown = [&](std::string_view key, size_t bytes) {
    const std::string& source = text::string_field(row, key);
    return source.empty() ? source : text::clip(secrets.redact(source), bytes);
  };
  Element element;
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
  element.href = shown("href", 300);
  element.submits = shown("submits", 160);
  element.action = text::string_field(row, "action");
  element.state = text::strings_field(row, "state");
  for (const std::string& option : text::strings_field(row, "options")) {
    element.options.push_back(text::clip(secrets.redact(option), 40));
  }
  for (const std::string& name : text::strings_field(row, "can")) {
    element.can.push_back(operation_named(name).value());
  }
  element.depth = static_cast<size_t>(text::integer_field(row, "depth"));
  return element;
}

// Hands the script the closed shadow roots that it suspects; false when there are none.
bool reveal_closed_roots(Page& page, const Frame& frame) {
  const std::string hosts =
      page.run_for_handle(frame, "takeHosts", Json::array({kMostHostsAtOnce}));
  const auto listed = page.call(
      {"Runtime.getProperties", {{"objectId", hosts}, {"ownProperties", true}}, frame.session});
  if (!listed) return false;
  bool revealed = false;
  for (const Json& property : text::field(*listed, "result")) {
    const Json& host = text::field(property, "value");
    if (text::string_field(host, "subtype") != "node") continue;
    const Json which{{"objectId", text::field(host, "objectId")}, {"depth", 0}};
    const auto node = page.call({"DOM.describeNode", which, frame.session});
    if (!node) continue;
    for (const Json& root : text::field(text::field(*node, "node"), "shadowRoots")) {
      if (text::string_field(root, "shadowRootType") != "closed") continue;
      page.run_on_node(frame, text::field(root, "backendNodeId"), "adoptRoot");
      revealed = true;
    }
  }
  return revealed;
}

std::optional<Json> read_frame(Tab& tab, const Frame& frame, long long id) {
  Page& page = tab.page();
  // One session runs these in order, so only the last is waited for.
  const Json hear{{"expression", "hearListeners()"}, {"uniqueContextId", frame.own_context}};
  const Json announce{{"expression", kListenersScript},
                      {"uniqueContextId", frame.page_context},
                      {"includeCommandLineAPI", true},
                      {"silent", true}};
  page.post({"Runtime.evaluate", hear, frame.session});
  page.post({"Runtime.evaluate", announce, frame.session});
  for (int level = 0;; ++level) {
    auto table =
        page.run(frame, "snapshot", Json::array({id, tab.origins(), kMostElements, kMostLines}));
    if (!table || text::integer_field(*table, "hosts") == 0 || level == kDeepestClosedRoot ||
        !reveal_closed_roots(page, frame)) {
      return table;
    }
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
  for (const Json& line : text::field(table, "lines")) {
    snapshot.lines.push_back({secrets.scrub(line[0].get<std::string>()), line[1] == true,
                              line[2] == true, line[3] == true});
  }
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
                     const text::Secrets& secrets, Capture& whole) {
  for (const Frame& frame : frames) {
    if (frame.parent != parent) continue;
    const auto owner = tab.page().run_on_owner(frame, "showsFrame");
    if (!owner || !text::flag_field(*owner, "shown")) continue;
    auto& foreign = whole.snapshot.foreign;
    if (frame.is_foreign_to(tab.origins())) {
      if (foreign.size() < 5 && std::ranges::count(foreign, frame.origin) == 0) {
        foreign.push_back(frame.origin);
      }
    } else if (const auto table = read_frame(tab, frame, whole.snapshot.id);
               table && !table->contains("foreign")) {
      append_frame(*table, frame, secrets, whole);
      append_children(tab, frames, frame.id, secrets, whole);
    }
  }
}

}  // namespace

Capture capture(Tab& tab, const text::Secrets& secrets) {
  static long long last_id = 0;
  for (int attempt = 0; attempt < kCaptureAttempts; ++attempt) {
    if (attempt > 0) tab.settle();
    Capture whole;
    whole.snapshot.id = ++last_id;
    const auto frames = tab.page().frames();
    const auto table =
        frames.empty() ? std::nullopt : read_frame(tab, frames.front(), whole.snapshot.id);
    if (!table) continue;
    const bool foreign = table->contains("foreign");
    const std::string& url = text::string_field(*table, foreign ? "foreign" : "url");
    if (url.starts_with("chrome-error:")) throw Failure("cannot load " + tab.page().url());
    whole.snapshot.url = secrets.scrub(url);
    if (foreign) return whole;
    whole.snapshot.title = secrets.scrub(text::string_field(*table, "title"));
    append_frame(*table, frames.front(), secrets, whole);
    append_children(tab, frames, frames.front().id, secrets, whole);
    number_twins(whole.snapshot.elements);
    redact_lines(whole.snapshot.lines);
    return whole;
  }
  throw Failure("the page keeps navigating, and cannot be read");
}

}  // namespace browser
