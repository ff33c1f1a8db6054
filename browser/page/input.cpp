#include "browser/page/input.hpp"

#include <algorithm>
#include <array>

namespace browser {
namespace {

struct KeyCode {
  std::string_view name;
  int code;
  std::string_view text;
};

constexpr auto kKeyCodes = std::to_array<KeyCode>({
    {"Backspace", 8},
    {"Tab", 9},
    {"Enter", 13, "\r"},
    {"Escape", 27},
    {"Space", 32, " "},
    {"PageUp", 33},
    {"PageDown", 34},
    {"End", 35},
    {"Home", 36},
    {"ArrowLeft", 37},
    {"ArrowUp", 38},
    {"ArrowRight", 39},
    {"ArrowDown", 40},
    {"Delete", 46},
});

constexpr int kDragSteps = 4;
constexpr int kMostAims = 3;

Attempt attempt_from(const std::optional<Json>& answer) {
  using enum Attempt::Result;
  if (!answer || answer->contains("stale")) return {stale};
  if (answer->contains("covered")) return {covered, text::string_field(*answer, "covered")};
  if (answer->contains("refused")) return {refused, text::string_field(*answer, "refused")};
  if (answer->contains("unreachable")) return {refused, "it is outside the visible page"};
  return {};
}

DevtoolsCommand mouse(std::string_view type, double x, double y, bool held = false) {
  Json params{{"type", type}, {"x", x}, {"y", y}, {"buttons", held ? 1 : 0}};
  if (held || type == "mouseReleased") params["button"] = "left";
  if (type != "mouseMoved") params["clickCount"] = 1;
  return {"Input.dispatchMouseEvent", std::move(params)};
}

}  // namespace

std::optional<Json> Input::run(const Element& element, std::string_view function,
                               const Json& more) {
  Json arguments = Json::array({capture_.snapshot.id, element.slot});
  arguments.insert(arguments.end(), more.begin(), more.end());
  return page_.run(capture_.frames.at(element.frame), function, arguments);
}

Attempt Input::locate(const Element& element, std::string_view function,
                      std::optional<Point>& point) {
  auto answer = run(element, function);
  for (Frame frame = capture_.frames.at(element.frame); answer && answer->contains("x");) {
    point = {text::number_field(*answer, "x").value_or(0),
             text::number_field(*answer, "y").value_or(0)};
    if (frame.parent.empty()) break;
    answer = page_.run_on_owner(frame, "throughFrame", Json::array({point->x, point->y}));
    if (page_.frame(frame.parent) == nullptr) return {Attempt::Result::stale};
    frame = *page_.frame(frame.parent);
  }
  return attempt_from(answer);
}

Attempt Input::click(const Element& element) {
  // Moving the pointer can itself move the page, as when a menu closes. The page never sees a click
  // that misses, so aiming again repeats nothing.
  for (int aims = 0; aims < kMostAims; ++aims) {
    std::optional<Point> point;
    Attempt located = locate(element, "aimAt", point);
    if (located && point) {
      page_.post(mouse("mouseMoved", point->x, point->y));
      page_.post(mouse("mousePressed", point->x, point->y, true));
      page_.call(mouse("mouseReleased", point->x, point->y));
    }
    // No answer means that the click has replaced the document.
    const auto ended = page_.run(capture_.frames.at(element.frame), "endAim");
    if (!ended || !text::flag_field(*ended, "missed")) return located;
  }
  return {Attempt::Result::stale};
}

Attempt Input::hover(const Element& element) {
  std::optional<Point> point;
  Attempt located = locate(element, "locate", point);
  if (located && point) page_.call(mouse("mouseMoved", point->x, point->y));
  return located;
}

Attempt Input::drag(const Element& element, const Element& destination) {
  std::optional<Point> from;
  std::optional<Point> to;
  if (Attempt located = locate(destination, "locate", to); !located) return located;
  if (Attempt hovered = hover(element); !hovered) return hovered;
  if (Attempt located = locate(element, "locate", from); !located) return located;
  if (Attempt located = locate(destination, "pointAt", to); !located) return located;
  // A native drag belongs to the window system, so the browser hands it to us to finish.
  page_.take_drag();
  page_.call({"Input.setInterceptDrags", {{"enabled", true}}});
  page_.call(mouse("mouseMoved", from->x, from->y));
  page_.call(mouse("mousePressed", from->x, from->y, true));
  for (int step = 1; step <= kDragSteps; ++step) {
    page_.call(mouse("mouseMoved", from->x + (to->x - from->x) * step / kDragSteps,
                     from->y + (to->y - from->y) * step / kDragSteps, true));
  }
  page_.run(capture_.frames.front(), "drawn");
  if (const Json data = page_.take_drag(); !data.is_null()) {
    for (const char* type : {"dragEnter", "dragOver", "drop"}) {
      page_.call({"Input.dispatchDragEvent",
                  {{"type", type}, {"x", to->x}, {"y", to->y}, {"data", data}}});
    }
  }
  page_.call(mouse("mouseReleased", to->x, to->y));
  page_.post({"Input.setInterceptDrags", {{"enabled", false}}});
  return {};
}

Attempt Input::type(const Element& element, const std::string& text, bool secret) {
  const auto answer = run(element, "typeInto", Json::array({text, secret}));
  if (answer && answer->contains("needsKeys")) page_.call({"Input.insertText", {{"text", text}}});
  return attempt_from(answer);
}

Attempt Input::upload(const Element& element, const std::string& file) {
  const Frame& frame = capture_.frames.at(element.frame);
  std::optional<DevtoolsCommand> choose;
  if (element.role == "file") {
    const std::string handle =
        page_.run_for_handle(frame, "elementAt", Json::array({capture_.snapshot.id, element.slot}));
    choose = DevtoolsCommand{"DOM.setFileInputFiles", {{"objectId", handle}}, frame.session};
  } else {
    page_.take_file_chooser();
    if (Attempt clicked = click(element); !clicked) return clicked;
    const os::Deadline deadline = os::Clock::now() + std::chrono::seconds(1);
    while (!(choose = page_.take_file_chooser()) && os::Clock::now() < deadline) {
      page_.pump(deadline);
    }
    if (!choose || choose->session != frame.session) {
      return {Attempt::Result::refused, "it was clicked, and did not ask for a file"};
    }
  }
  choose->params["files"] = Json::array({file});
  return page_.call(*choose) ? Attempt() : Attempt{Attempt::Result::stale};
}

Attempt Input::press(const Element* element, std::string_view key) {
  const auto* known = std::ranges::find(kKeyCodes, key, &KeyCode::name);
  if (known == kKeyCodes.end()) return {Attempt::Result::refused, "there is no such key"};
  if (element != nullptr) {
    if (Attempt focused = attempt_from(run(*element, "focusOn")); !focused) return focused;
  }
  Json params{{"type", known->text.empty() ? "rawKeyDown" : "keyDown"},
              {"key", key == "Space" ? " " : key},
              {"code", key},
              {"text", known->text},
              {"windowsVirtualKeyCode", known->code}};
  page_.post({"Input.dispatchKeyEvent", params});
  params["type"] = "keyUp";
  page_.call({"Input.dispatchKeyEvent", params});
  return {};
}

Attempt Input::scroll(const Element* element) {
  if (element != nullptr) return attempt_from(run(*element, "scrollOn"));
  return attempt_from(page_.run(capture_.frames.front(), "scrollOn"));
}

std::vector<SelectOption> Input::options(const Element& element) {
  const Json answer = run(element, "listOptions").value_or(Json());
  std::vector<SelectOption> found;
  for (const Json& option : text::field(answer, "options")) {
    found.push_back({text::string_field(option, "label"), text::string_field(option, "value")});
  }
  return found;
}

Attempt Input::select(const Element& element, size_t position, const std::string& label) {
  return attempt_from(run(element, "selectOption", Json::array({position, label})));
}

}  // namespace browser
