#include <algorithm>

#include "report/html.hpp"
#include "report/views.hpp"
#include "text/json.hpp"
#include "text/strings.hpp"

namespace report {
namespace {

constexpr size_t kMostBars = 12;
constexpr size_t kMostSessions = 1000;

std::string as_html(std::string_view raw) {
  return escaped(text::clip(text::replace_all(raw, "\n", " "), 400));
}

// A bar for each item, with a segment for each of `keys`, which are also the CSS classes.
std::string chart(const char* title, const Json& items, const char* label, const Row& keys) {
  const auto sum = [&](const Json& item) {
    size_t total = 0;
    for (const std::string& key : keys) total += item.value(key, size_t{0});
    return total;
  };
  const size_t count = std::min(kMostBars, items.size());
  size_t longest = 0;
  for (size_t i = 0; i < count; ++i) longest = std::max(longest, sum(items[i]));
  if (longest == 0) return "";
  std::string legend;
  for (const std::string& key : keys)
    legend +=
        element("li", "", element("i", "class=" + key, "") + text::replace_all(key, "_", " "));
  std::string bars;
  for (size_t i = 0; i < count; ++i) {
    std::string segments;
    for (const std::string& key : keys) {
      const size_t part = items[i].value(key, size_t{0});
      segments += element("i",
                          "class=" + key + " title=" + std::to_string(part) +
                              " style=\"width:" + percent(part, longest) + '"',
                          "");
    }
    bars += element("span", "", as_html(text::string_field(items[i], label))) +
            element("div", "", segments) + element("b", "", std::to_string(sum(items[i])));
  }
  return element(
      "figure", "",
      element("h2", "", title) + element("ul", "", legend) + element("div", "class=bars", bars));
}

std::string table_html(const Table& table) {
  const auto row_html = [&](const Row& row, const char* tag) {
    std::string cells;
    for (size_t i = 0; i < row.size(); ++i)
      cells += element(tag, i < table.text_columns ? "class=text" : "", as_html(row[i]));
    return element("tr", "", cells) + '\n';
  };
  std::string rows = row_html(table.heads, "th");
  for (const Row& row : table.rows) rows += row_html(row, "td");
  return element("section", "",
                 element("h2", "", as_html(table.title)) + element("table", "", rows));
}

}  // namespace

std::string page(const Json& report) {
  const Json& all = report["total"];
  std::string cards;
  for (const char* key :
       {"interruptions", "calls", "prompts_saved", "asked", "denied", "stops", "nudges"})
    cards +=
        element("li", "", element("b", "", figure(all, key)) + text::replace_all(key, "_", " "));
  std::string body = element("ul", "class=cards", cards);
  for (const std::string& line : headlines(report)) body += element("p", "", as_html(line));

  Json models = report["models"];
  for (Json& model : models)
    model["other_stops"] = model.value("stops", 0) - model.value("asked_to_continue", 0);
  const Row verdicts{"approved", "left_alone", "asked", "denied"};
  body += element(
      "div", "class=charts",
      chart("Calls by model", models, "model", verdicts) +
          chart("Stops by model", models, "model", {"asked_to_continue", "other_stops"}) +
          chart("Risky attempts by rule", all["risky_attempts"], "rule", {"asked", "denied"}) +
          chart("Calls in the latest sessions", report["sessions"], "session", verdicts));
  for (const Table& table : tables(report, kMostSessions)) body += table_html(table);
  return text::replace_all(kPageTemplate, "<!-- report -->", body);
}

}  // namespace report
