#include "browser/page/input.hpp"

#include <map>

namespace browser {
namespace {

constexpr int kDragSteps = 8;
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

DevtoolsCommand with_button(DevtoolsCommand command, bool right, int count, int modifiers) {
  command.params.update(
      {{"button", right ? "right" : "left"}, {"clickCount", count}, {"modifiers", modifiers}});
  if (right && command.params["buttons"] == 1) command.params["buttons"] = 2;
  return command;
}

// On macOS the window system, which we bypass, is what turns a shortcut into its edit.
Json edits_of(const Chord& chord) {
  static const std::map<std::string, std::string> edits{
      {"a", "selectAll"}, {"c", "copy"}, {"x", "cut"}, {"v", "paste"}, {"z", "undo"}};
  const bool plain = chord.modifiers == Chord::control || chord.modifiers == Chord::meta;
  return plain && edits.contains(chord.key) ? Json::array({edits.at(chord.key)}) : Json::array();
}

}  // namespace

std::optional<Json> Input::run(const Element& element, std::string_view function,
                               const Json& more) {
  Json arguments = Json::array({capture_.snapshot.id, element.slot});
  arguments.insert(arguments.end(), more.begin(), more.end());
  return page_.run(capture_.frames.at(element.frame), function, arguments);
}

Attempt Input::run_or_on_page(const Element* element, std::string_view function, const Json& more) {
  if (element != nullptr) return attempt_from(run(*element, function, more));
  Json arguments = Json::array({capture_.snapshot.id, -1});
  arguments.insert(arguments.end(), more.begin(), more.end());
  return attempt_from(page_.run(capture_.frames.front(), function, arguments));
}

Attempt Input::locate(const Element& element, std::string_view function,
                      std::optional<Point>& point, const Json& more) {
  auto answer = run(element, function, more);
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

Attempt Input::click(const Element& element, Operation kind, int modifiers) {
  const bool right = kind == Operation::right_click;
  // Moving the pointer can itself move the page, as when a menu closes. The page never sees a click
  // that misses, so aiming again repeats nothing.
  for (int aims = 0; aims < kMostAims; ++aims) {
    std::optional<Point> point;
    Attempt located = locate(element, "aimAt", point, Json::array({kind == Operation::click}));
    if (located && point) {
      page_.post(mouse("mouseMoved", point->x, point->y));
      for (int count = 1; count <= (kind == Operation::double_click ? 2 : 1); ++count) {
        const auto [x, y] = *point;
        page_.post(with_button(mouse("mousePressed", x, y, true), right, count, modifiers));
        page_.call(with_button(mouse("mouseReleased", x, y), right, count, modifiers));
      }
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
  const Json moved =
      Json::array({element.frame == destination.frame ? Json(element.slot) : Json()});
  if (Attempt located = locate(destination, "dropPoint", to, moved); !located) return located;
  // A native drag belongs to the window system, so the browser hands it to us to finish.
  page_.take_drag();
  page_.call({"Input.setInterceptDrags", {{"enabled", true}}});
  page_.call(mouse("mouseMoved", from->x, from->y));
  page_.call(mouse("mousePressed", from->x, from->y, true));
  for (int step = 1; step <= kDragSteps; ++step) {
    page_.call(mouse("mouseMoved", from->x + (to->x - from->x) * step / kDragSteps,
                     from->y + (to->y - from->y) * step / kDragSteps, true));
  }
  // A list that follows the pointer on a timer must see it at rest.
  run(element, "linger");
  if (const Json data = page_.take_drag(); !data.is_null()) {
    for (const char* type : {"dragEnter", "dragOver", "drop"}) {
      page_.call({"Input.dispatchDragEvent",
                  {{"type", type}, {"x", to->x}, {"y", to->y}, {"data", data}}});
      run(element, "drawn");
    }
  }
  page_.call(mouse("mouseReleased", to->x, to->y));
  page_.post({"Input.setInterceptDrags", {{"enabled", false}}});
  return {};
}

Attempt Input::type(const Element& element, const std::string& text, bool secret, bool appends) {
  const auto answer = run(element, "typeInto", Json::array({text, secret, appends}));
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
  const auto chord = chord_named(key);
  if (!chord || chord->key.empty()) return {Attempt::Result::refused, "there is no such key"};
  if (element != nullptr) {
    if (Attempt focused = attempt_from(run(*element, "focusOn")); !focused) return focused;
  }
  const std::string typed = chord->text();
  Json params{{"type", typed.empty() ? "rawKeyDown" : "keyDown"},
              {"key", chord->key == "Space"                      ? " "
                      : chord->key.size() == 1 && !typed.empty() ? typed
                                                                 : chord->key},
              {"code", chord->code},
              {"text", typed},
              {"modifiers", chord->modifiers},
              {"commands", edits_of(*chord)},
              {"windowsVirtualKeyCode", chord->number}};
  page_.post({"Input.dispatchKeyEvent", params});
  params["type"] = "keyUp";
  params.erase("commands");
  page_.call({"Input.dispatchKeyEvent", params});
  return {};
}

Attempt Input::scroll(const Element* element, Operation direction) {
  const auto along = [&](Operation forward, Operation backward) {
    return static_cast<int>(direction == forward) - static_cast<int>(direction == backward);
  };
  return run_or_on_page(element, "scrollOn",
                        Json::array({along(Operation::scroll_right, Operation::scroll_left),
                                     along(Operation::scroll, Operation::scroll_up)}));
}

Attempt Input::select_text(const Element* element, const std::string& text) {
  return run_or_on_page(element, "selectText", Json::array({text}));
}

std::vector<SelectOption> Input::options(const Element& element) {
  const Json answer = run(element, "listOptions").value_or(Json());
  std::vector<SelectOption> found;
  for (const Json& option : text::field(answer, "options")) {
    found.push_back(
        {text::string_field(option, "label"), text::string_field(option, "value"), found.size()});
  }
  return found;
}

Attempt Input::select(const Element& element, const std::vector<SelectOption>& wanted,
                      bool appends) {
  Json options = Json::array();
  for (const SelectOption& one : wanted) options.push_back(Json::array({one.position, one.label}));
  return attempt_from(run(element, "selectOptions", Json::array({options, appends})));
}

}  // namespace browser
