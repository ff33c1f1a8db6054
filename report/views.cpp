#include "report/views.hpp"

#include <algorithm>
#include <functional>

#include "text/strings.hpp"

namespace report {
namespace {

constexpr size_t kMostCausesShown = 10;

size_t count_in(const Json& totals, std::string_view key) {
  return static_cast<size_t>(text::integer_field(totals, key));
}

std::string dollars(const Json& totals) {
  return '$' + text::fixed(text::number_field(totals, "cost").value_or(0), 4);
}

// The figures of each of `items`, after its `labels`. A column of nothing but zeros is left out.
Table totals_table(std::string title, const Row& heads, const Json& items, size_t most,
                   const std::function<Row(const Json&)>& labels) {
  Table table{std::move(title), heads, heads.size()};
  for (size_t i = 0; i < std::min(most, items.size()); ++i) table.rows.push_back(labels(items[i]));
  for (const auto& [head, key] : {std::pair<const char*, std::string_view>{"calls", "calls"},
                                  {"prompts", "interruptions"},
                                  {"saved", "prompts_saved"},
                                  {"asked", "asked"},
                                  {"denied", "denied"},
                                  {"stops", "stops"},
                                  {"continue?", "asked_to_continue"},
                                  {"nudges", "nudges"},
                                  {"worked", "nudges_followed_by_work"},
                                  {"ms", "median_ms"},
                                  {"tokens", "input_tokens"},
                                  {"cost", "cost"}}) {
    bool used = key == "calls" || key == "interruptions";
    for (const Json& item : items) used = used || text::number_field(item, key).value_or(0) > 0;
    if (!used) continue;
    table.heads.emplace_back(head);
    for (size_t i = 0; i < table.rows.size(); ++i)
      table.rows[i].push_back(key == "cost" ? dollars(items[i]) : figure(items[i], key));
  }
  return table;
}

std::string minute_of(const Json& record, std::string_view key) {
  return text::replace_all(text::string_field(record, key).substr(0, 16), "T", " ");
}

Table cause_table(const Json& causes) {
  Table table{"What still interrupts you", {"times", "for example", "to remove it"}, 3};
  for (size_t i = 0; i < std::min(kMostCausesShown, causes.size()); ++i) {
    const std::string& remedy = text::string_field(causes[i], "remedy");
    table.rows.push_back(
        {figure(causes[i], "times"), text::clip(text::string_field(causes[i], "example"), 36),
         remedy.empty() ? "see: jev-autopilot explain " + text::string_field(causes[i], "rule")
                        : remedy});
  }
  table.whole_last_column = true;
  return table;
}

std::string about_jev(const Json& all) {
  std::string line = "Jev gave " + text::count_of(count_in(all, "answers"), "answer");
  if (count_in(all, "answers") > 0) {
    line += ": median " + figure(all, "median_ms") + " ms, p95 " + figure(all, "p95_ms") + " ms, " +
            figure(all, "input_tokens") + " tokens in, " + figure(all, "output_tokens") + " out, " +
            dollars(all);
  }
  std::vector<std::string> faults;
  for (const auto& [name, count] : all["faults"].items())
    faults.push_back(count.dump() + ' ' + name);
  return line + (faults.empty() ? "." : ". No answer: " + text::join(faults, ", ") + '.');
}

}  // namespace

std::string figure(const Json& totals, std::string_view key) {
  return std::to_string(text::integer_field(totals, key));
}

std::vector<std::string> headlines(const Json& report) {
  using text::count_of;
  const Json& all = report["total"];
  const size_t interruptions = count_in(all, "interruptions");
  const bool estimated =
      !text::flag_field(report, "prompts_seen") && interruptions > count_in(all, "asked");
  std::vector<std::string> lines{
      (estimated ? "Up to " : "") + count_of(interruptions, "interruption") + " in " +
      count_of(count_in(all, "calls"), "call") + " and " +
      count_of(report["sessions"].size(), "session") +
      ". By the guard: " + count_of(count_in(all, "prompts_saved"), "prompt") + " saved, " +
      figure(all, "asked") + " asked, " + figure(all, "denied") + " denied."};
  if (const size_t refused = count_in(all, "refused"); refused > 0)
    lines.push_back("Of those denied, " + std::to_string(refused) +
                    " would have asked, but asks are refused or the agent cannot ask.");
  if (count_in(all, "stops") > 0) {
    lines.push_back(count_of(count_in(all, "stops"), "stop") + ": " +
                    figure(all, "asked_to_continue") + " asked \"shall I continue?\"; " +
                    count_of(count_in(all, "nudges"), "nudge") + ", " +
                    figure(all, "nudges_followed_by_work") + " followed by work.");
  }
  if (count_in(all, "answers") > 0 || all["faults"].size() > all["faults"].count("no_key"))
    lines.push_back(about_jev(all));
  if (const Json& browser = report["browser"]; count_in(browser, "tasks") > 0) {
    lines.push_back(count_of(count_in(browser, "tasks"), "browser task") + " used another " +
                    figure(browser, "tokens") + " tokens.");
  }
  if (const size_t surprises = count_in(all, "surprises"); surprises > 0)
    lines.push_back(count_of(surprises, "call") +
                    " destroyed uncommitted work that was not named.");
  if (const size_t blocked = count_in(all, "settings_changes_blocked"); blocked > 0)
    lines.push_back(count_of(blocked, "change") + " of settings would have weakened the guard.");
  if (const size_t observed = count_in(all, "observed"); observed > 0) {
    std::string line = "Observed only, and counted as if given: " + count_of(observed, "verdict");
    if (count_in(all, "observed_nudges") > 0)
      line += ". No work can follow the " + figure(all, "observed_nudges") + " that are nudges";
    lines.push_back(line + '.');
  }
  if (const size_t skipped = count_in(report, "skipped_lines"); skipped > 0) {
    lines.push_back("Skipped " + count_of(skipped, "unreadable line") + ", first at " +
                    text::join(text::strings_field(report, "skipped_at"), ", ") + '.');
  }
  return lines;
}

Table rule_table(std::string title, const Json& attempts) {
  Table table{std::move(title), {"rule", "for example", "times", "asked", "denied"}, 2};
  for (const Json& rule : attempts) {
    table.rows.push_back({text::string_field(rule, "rule"), text::string_field(rule, "example"),
                          figure(rule, "times"), figure(rule, "asked"), figure(rule, "denied")});
  }
  return table;
}

std::vector<Table> tables(const Json& report, size_t most_sessions) {
  using text::string_field;
  std::vector<Table> all;
  if (const Json& causes = report["total"]["interruption_causes"]; !causes.empty())
    all.push_back(cause_table(causes));
  if (!report["refusals"].empty()) {
    Table& refused = all.emplace_back(
        Table{"Refused, where you would have been asked", {"time (UTC)", "call", "rule"}, 3});
    for (const Json& record : report["refusals"])
      refused.rows.push_back(
          {minute_of(record, "time"), string_field(record, "input"), string_field(record, "rule")});
  }
  if (report["projects"].size() > 1) {
    all.push_back(totals_table(
        "By project", {"project", "user"}, report["projects"], SIZE_MAX, [](const Json& one) {
          return Row{text::clip_front(string_field(one, "project"), 40),
                     string_field(one, "user") + '@' + string_field(one, "host")};
        }));
  }
  all.push_back(totals_table("By model", {"model"}, report["models"], SIZE_MAX,
                             [](const Json& one) { return Row{string_field(one, "model")}; }));
  for (const Json& model : report["models"]) {
    const std::string& name = string_field(model, "model");
    if (!model["risky_attempts"].empty())
      all.push_back(rule_table(name == "unknown" ? "Risky attempts" : "Risky attempts by " + name,
                               model["risky_attempts"]));
  }
  const auto add_incidents = [&](const char* key, Table table,
                                 std::initializer_list<const char*> fields) {
    for (const Json& incident : report[key]) {
      auto& row = table.rows.emplace_back(
          std::vector{minute_of(incident, "time"), string_field(incident, "input")});
      for (const char* field : fields) row.push_back(string_field(incident, field));
    }
    if (!table.rows.empty()) all.push_back(std::move(table));
  };
  add_incidents("surprises", {"Surprises", {"time (UTC)", "call", "destroyed", "undo"}, 3},
                {"lost", "checkpoint"});
  add_incidents("fence_refusals",
                {"Refused by the fence", {"time (UTC)", "call", "kept from", "to allow it"}, 4},
                {"path", "remedy"});
  add_incidents("blocked_by_agent",
                {"Blocked by auto mode", {"time (UTC)", "call", "its reason"}, 3}, {"reason"});
  const Json& sessions = report["sessions"];
  const std::string part = sessions.size() <= most_sessions
                               ? ""
                               : " (the latest " + std::to_string(most_sessions) + " of " +
                                     std::to_string(sessions.size()) + "; --json has all)";
  all.push_back(totals_table(
      "By session" + part, {"session", "started (UTC)"}, sessions, most_sessions,
      [](const Json& one) {
        return Row{text::clip(string_field(one, "session"), 16), minute_of(one, "started")};
      }));
  return all;
}

}  // namespace report
