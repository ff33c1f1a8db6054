#include "browser/page/query.hpp"

#include <algorithm>
#include <array>

#include "browser/failure.hpp"
#include "text/strings.hpp"

namespace browser {
namespace {

constexpr auto kKindNames =
    std::to_array<std::string_view>({"text", "heading", "button", "link", "choice", "card"});

Json answer_of(Page& page, const Frame& frame, std::string_view function, const Json& arguments) {
  Json answer = page.run(frame, function, arguments).value_or(Json{{"stale", true}});
  if (answer.contains("stale")) throw Failure("the page is navigating: look again");
  if (answer.contains("invalid")) throw Failure("selector is not a valid CSS selector");
  if (answer.contains("unknown")) {
    throw Failure("'" + text::clip(text::string_field(answer, "unknown"), 60) +
                  "' is not a CSS property: write one as in a style sheet, such as font-size");
  }
  return answer;
}

std::vector<Surroundings::Part> parts_from(const Json& listed) {
  std::vector<Surroundings::Part> parts;
  for (const Json& part : listed) {
    const auto* name = std::ranges::find(kKindNames, part[0].get<std::string>());
    parts.push_back({static_cast<Surroundings::Kind>(name - kKindNames.begin()), part[1]});
  }
  return parts;
}

}  // namespace

std::vector<Element> pick(Page& page, const Capture& capture, const Query& query,
                          Operation operation, const text::Secrets& secrets) {
  const bool for_pointer =
      is_click(operation) || operation == Operation::hover || operation == Operation::drag;
  const Json arguments =
      Json::array({capture.snapshot.id, query.text, query.selector, for_pointer});
  std::vector<Element> found;
  for (size_t frame = 0; frame < capture.frames.size(); ++frame) {
    const Json answer = answer_of(page, capture.frames[frame], "pick", arguments);
    for (const Json& match : text::field(answer, "matches")) {
      const auto slot = static_cast<size_t>(text::integer_field(match, "slot"));
      const auto listed = std::ranges::find_if(capture.snapshot.elements, [&](const Element& one) {
        return one.frame == frame && one.slot == slot;
      });
      const bool is_listed = listed != capture.snapshot.elements.end();
      Element& element = found.emplace_back(
          is_listed ? *listed : read_element(text::field(match, "row"), secrets));
      element.frame = frame;
      element.slot = slot;
    }
  }
  return found;
}

Json inspect(Page& page, const Capture& capture, const Element* element, const Query& query,
             const std::vector<std::string>& styles, const text::Secrets& secrets) {
  const Json arguments =
      Json::array({capture.snapshot.id, element == nullptr ? Json(-1) : Json(element->slot),
                   query.text, query.selector, styles});
  Json fields{{"matches", Json::array()}};
  size_t count = 0;
  for (size_t frame = 0; frame < capture.frames.size(); ++frame) {
    if (element != nullptr && element->frame != frame) continue;
    Json answer = answer_of(page, capture.frames[frame], "inspect", arguments);
    count += static_cast<size_t>(text::integer_field(answer, "count"));
    for (Json& match : answer["matches"]) {
      const auto tidy = [&](Json& words, size_t bytes) {
        words = text::clip(secrets.redact(words.get<std::string>()), bytes);
      };
      tidy(match["tag"], 100);
      tidy(match["text"], 80);
      for (Json& value : match["styles"]) tidy(value, 300);
      if (frame > 0) match["in_frame"] = true;
      fields["matches"].push_back(std::move(match));
    }
  }
  if (count > fields["matches"].size()) fields["more_matches"] = count - fields["matches"].size();
  return fields;
}

Surroundings surroundings_of(Page& page, const Capture& capture, const Element& element) {
  const Json answer = page.run(capture.frames.at(element.frame), "surroundingsOf",
                               Json::array({capture.snapshot.id, element.slot}))
                          .value_or(Json());
  return {parts_from(text::field(answer, "before")), parts_from(text::field(answer, "after")),
          text::flag_field(answer, "dialog"), text::flag_field(answer, "navigation")};
}

}  // namespace browser
