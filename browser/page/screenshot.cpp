#include "browser/page/screenshot.hpp"

#include "browser/failure.hpp"
#include "text/redact.hpp"
#include "text/strings.hpp"

namespace browser {
namespace {

bool veil_frame(Page& page, const Capture& capture, size_t frame) {
  Json entries = Json::array();
  Json lines = Json::array();
  for (const Element& element : capture.snapshot.elements) {
    if (element.frame == frame && element.shows_secret) entries.push_back(element.slot);
  }
  for (const Line& line : capture.snapshot.lines) {
    if (line.frame == frame && text::contains(line.text, text::kRedacted)) {
      lines.push_back(line.slot);
    }
  }
  const auto answer =
      page.run(capture.frames[frame], "veil", Json::array({capture.snapshot.id, entries, lines}));
  return answer && !answer->contains("stale");
}

}  // namespace

std::string screenshot(Page& page, const Capture& capture) {
  for (const Frame& frame : capture.frames) page.run_on_owner(frame, "spareFrame");
  bool veiled = true;
  for (size_t frame = 0; frame < capture.frames.size(); ++frame) {
    veiled = veil_frame(page, capture, frame) && veiled;
  }
  const auto picture = veiled ? page.call({"Page.captureScreenshot"}) : std::nullopt;
  // A frame that does not answer has a new document, which was not veiled.
  for (const Frame& frame : capture.frames) veiled = page.run(frame, "unveil") && veiled;
  if (!picture || !veiled) throw Failure("the page changed during the screenshot: look again");
  return text::string_field(*picture, "data");
}

}  // namespace browser
