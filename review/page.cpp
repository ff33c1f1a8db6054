#include <algorithm>
#include <array>

#include "report/html.hpp"
#include "review/views.hpp"
#include "text/strings.hpp"

namespace review {
namespace {

using report::element;
using report::escaped;

constexpr size_t kMostLines = 2000;  // Of one file's diff.
constexpr size_t kLongestLine = 2000;
constexpr size_t kMostBytes = size_t{20} << 20;  // Of all the diffs.
constexpr size_t kMostFilesShown = 500;

std::string hunks_html(const FileChange& file, size_t& room) {
  if (file.is_secret) return element("p", "", "It may hold secrets, so its content is not shown.");
  if (file.patch.empty()) return element("p", "", "There are no lines to show.");
  std::string html;
  size_t shown = 0;
  const auto lines = text::split(file.patch, "\n");
  for (; shown < std::min(lines.size(), kMostLines) && html.size() < room; ++shown) {
    const std::string_view line = text::trim(lines[shown], "\r");
    const char* tag = line.starts_with('+')   ? "ins"
                      : line.starts_with('-') ? "del"
                      : line.starts_with('@') ? "i"
                                              : "span";
    html +=
        element(tag, "", escaped(text::replace_all(text::clip(line, kLongestLine), "\t", "    ")));
  }
  room -= std::min(room, html.size());
  return element("pre", "", html) +
         (shown == lines.size() ? ""
                                : element("p", "",
                                          text::count_of(lines.size() - shown, "more line") +
                                              ": see review --diff."));
}

std::string prompt_html(const Prompt& prompt, size_t& room) {
  std::string request;
  const std::string typed = request_of(prompt);
  for (const std::string_view line : text::lines(typed)) request += escaped(line) + '\n';
  std::string html =
      element("h2", "",
              "Prompt " + std::to_string(prompt.number) + ' ' +
                  element("time", "", time_text(prompt.chapter.began, "%Y-%m-%d %H:%M")) +
                  (prompt.undone ? element("mark", "", "undone") : "")) +
      element("blockquote", "", request);
  std::string remarks;
  Remark::Tone worst = Remark::Tone::plain;
  const auto class_of = [](Remark::Tone tone) {
    return std::string("class=") +
           std::array{"plain", "good", "warning", "bad"}.at(static_cast<size_t>(tone));
  };
  for (const Remark& remark : remarks_on(prompt)) {
    worst = std::max(worst, remark.tone);
    remarks +=
        element("dt", class_of(remark.tone), escaped(remark.label)) +
        element("dd", "",
                escaped(remark.text) +
                    (remark.command.empty() ? "" : element("code", "", escaped(remark.command))));
  }
  if (!remarks.empty()) html += element("dl", "", remarks);
  for (size_t i = 0; i < std::min(prompt.files.size(), kMostFilesShown); ++i) {
    const FileChange& file = prompt.files[i];
    const std::string heading =
        element("span", "", escaped(file.path)) +
        element("small", "", std::string(file.kind()) + ' ' + counts_of(file));
    html += element("details", "", element("summary", "", heading) + hunks_html(file, room)) + '\n';
  }
  if (prompt.files.size() > kMostFilesShown)
    html += element("p", "",
                    text::count_of(prompt.files.size() - kMostFilesShown, "more file") +
                        ": see review --json.");
  if (prompt.files.empty() && remarks.empty()) html += element("p", "", "Nothing was changed.");
  return element("li", class_of(worst), html) + '\n';
}

}  // namespace

std::string page_of(const Review& review) {
  std::string timeline;
  size_t room = kMostBytes;
  for (const Prompt& prompt : review.prompts) timeline += prompt_html(prompt, room);
  return text::replace_all(
      kPageTemplate, "<!-- review -->",
      element("p", "", escaped(headline_of(review) + ". " + caveat_of(review))) +
          element("ol", "", timeline));
}

}  // namespace review
