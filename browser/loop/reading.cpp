#include "browser/loop/reading.hpp"

#include "browser/loop/budget.hpp"
#include "browser/loop/questions.hpp"
#include "browser/page/sections.hpp"
#include "text/strings.hpp"

namespace browser {
namespace {

constexpr size_t kPassageBytes = 600;
constexpr size_t kMostPassages = 280;
constexpr size_t kLongestLine = 2000;
constexpr size_t kRelevantBytes = 8000;
constexpr size_t kWholePageBytes = 20'000;
constexpr size_t kControlsBytes = 12'000;
constexpr double kLeastPassageScore = 0.05;

Json question_state(const Actor& actor) {
  const text::Secrets& secrets = actor.job().secrets;
  return {{"question", secrets.redact(actor.job().task.goal)},
          {"page", page_heading(actor.snapshot(), secrets)}};
}

std::string whole_text(const Snapshot& snapshot, LineText which) {
  return text_of(snapshot.lines, {0, snapshot.lines.size()}, which);
}

std::string relevant_text(const Actor& actor, LineText which) {
  const std::vector<Line> lines = short_lines(actor.snapshot().lines, kLongestLine);
  const size_t bytes =
      std::max(kPassageBytes, whole_text(actor.snapshot(), &Line::text).size() / kMostPassages);
  const std::vector<Section> passages = split_lines(lines, bytes, kMostPassages / 2);
  Ranking ranking{question_state(actor), "passage", "Which passage bears most on `question`?",
                  "Does any of `options` bear on `question`?"};
  for (const Section passage : passages) {
    ranking.descriptions.push_back(
        actor.job().secrets.redact(text_of(lines, passage, &Line::redacted)));
  }
  std::vector<std::string> kept(passages.size());
  size_t size = 0;
  for (const auto& [index, score] : actor.job().adviser.rank(ranking)) {
    if (score < kLeastPassageScore || size >= kRelevantBytes) break;
    kept[index] = text_of(lines, passages[index], which);
    size += kept[index].size();
  }
  std::erase(kept, "");
  return text::join(kept, "\n\n");
}

// The start of the character that holds this byte, or the end of the text.
size_t character_at(std::string_view source, size_t byte) {
  byte = std::min(byte, source.size());
  while (byte > 0 && byte < source.size() && (source[byte] & 0xc0) == 0x80) --byte;
  return byte;
}

// Those with a value or a state first, since the page's text does not show these.
Json controls_of(const Snapshot& snapshot) {
  Json rows = Json::array();
  size_t bytes = 0;
  for (const bool telling : {true, false}) {
    for (const Element& element : snapshot.elements) {
      const bool tells =
          !element.value.empty() || element.state.size() > size_t{element.is("unchecked")};
      if (tells != telling || bytes > kControlsBytes) continue;
      const std::string row = describe_fully(element);
      bytes += row.size();
      rows.push_back(row);
    }
  }
  return rows;
}

}  // namespace

Ending check_page(const Actor& actor) {
  const text::Secrets& secrets = actor.job().secrets;
  jev::Request request{question_state(actor),
                       {jev::noul("answer", "Judging by `page` and `elements`: " +
                                                secrets.redact(actor.job().task.goal))}};
  request.state["elements"] = controls_of(actor.snapshot());
  request.state["page"]["text"] = secrets.redact(whole_text(actor.snapshot(), &Line::redacted));
  if (!is_within_budget(request, actor.job().adviser.limits())) {
    request.state["page"]["text"] = secrets.redact(
        excerpt(actor.snapshot(), nullptr, kRelevantBytes / 2, &Line::redacted) + "\n\n" +
        text::clip(relevant_text(actor, &Line::redacted), kRelevantBytes * 2));
    jev::shorten(request, request.state["elements"], actor.job().adviser.limits());
  }
  const double yes = actor.job().adviser.ask(std::move(request)).answers.at("answer").value;
  return {Status::done, "", {{"probability", yes}}};
}

Ending read_page(const Actor& actor, size_t skip) {
  const bool everything = actor.job().task.goal.empty();
  const std::string found =
      everything ? whole_text(actor.snapshot(), &Line::text) : relevant_text(actor, &Line::text);
  const size_t start = character_at(found, skip);
  size_t end = character_at(found, start + kWholePageBytes);
  // A part ends with a line, or else with a word, unless that would leave it half empty.
  for (const char gap : {'\n', ' '}) {
    const size_t after = end < found.size() ? found.rfind(gap, end - 1) + 1 : 0;
    if (after <= start + kWholePageBytes / 2) continue;
    end = after;
    break;
  }
  Ending ending{Status::done, "", {{"text", found.substr(start, end - start)}}};
  if (found.empty()) {
    ending.info = everything ? "the page has no text" : "no passage bears on the question";
  } else if (start == found.size()) {
    ending.info = "the text has only " + std::to_string(found.size()) + " bytes";
  } else if (end < found.size()) {
    ending.details["next_skip"] = end;
    ending.info = "the text is cut at " + std::to_string(end) + " of " +
                  std::to_string(found.size()) +
                  " bytes: read again with `skip` set to `next_skip`, or ask a question";
  }
  return ending;
}

}  // namespace browser
