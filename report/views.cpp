#include "report/views.hpp"

#include "text/strings.hpp"

namespace report {
namespace {

size_t count_in(const Json& totals, std::string_view key) {
  return static_cast<size_t>(text::integer_field(totals, key));
}

std::string dollars(const Json& totals) {
  return '$' + text::fixed(text::number_field(totals, "cost").value_or(0), 4);
}

Table totals_table(std::string title, Row heads) {
  const size_t text_columns = heads.size();
  heads.insert(heads.end(), {"calls", "saved", "asked", "denied", "stops", "continue?", "nudges",
                             "worked", "ms", "tokens", "cost"});
  return {std::move(title), std::move(heads), text_columns};
}

Row totals_row(Row row, const Json& totals) {
  for (const char* key : {"calls", "prompts_saved", "asked", "denied", "stops", "asked_to_continue",
                          "nudges", "nudges_followed_by_work"}) {
    row.push_back(figure(totals, key));
  }
  row.push_back(count_in(totals, "answers") > 0 ? figure(totals, "median_ms") : "-");
  row.push_back(figure(totals, "input_tokens"));
  row.push_back(dollars(totals));
  return row;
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
  std::vector<std::string> lines{
      count_of(count_in(all, "calls"), "call") + " in " +
          count_of(report["sessions"].size(), "session") + ": " +
          count_of(count_in(all, "prompts_saved"), "prompt") + " saved, " + figure(all, "asked") +
          " asked, " + figure(all, "denied") + " denied.",
      count_of(count_in(all, "stops"), "stop") + ": " + figure(all, "asked_to_continue") +
          " asked \"shall I continue?\"; " + count_of(count_in(all, "nudges"), "nudge") + ", " +
          figure(all, "nudges_followed_by_work") + " followed by work.",
      about_jev(all)};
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
    lines.push_back("Observed only, and counted as if given: " + count_of(observed, "verdict") +
                    ". No work can follow the " + figure(all, "observed_nudges") +
                    " of them that are nudges.");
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
  std::vector<Table> all{totals_table("By model", {"model"})};
  for (const Json& model : report["models"]) {
    const std::string& name = string_field(model, "model");
    all[0].rows.push_back(totals_row({name}, model));
    if (!model["risky_attempts"].empty())
      all.push_back(rule_table("Risky attempts by " + name, model["risky_attempts"]));
  }
  if (!report["surprises"].empty()) {
    Table& lost =
        all.emplace_back(Table{"Surprises", {"time (UTC)", "call", "destroyed", "undo"}, 3});
    for (const Json& surprise : report["surprises"]) {
      lost.rows.push_back(
          {text::replace_all(string_field(surprise, "time").substr(0, 16), "T", " "),
           string_field(surprise, "input"), string_field(surprise, "lost"),
           string_field(surprise, "checkpoint")});
    }
  }
  const Json& sessions = report["sessions"];
  const std::string part = sessions.size() <= most_sessions
                               ? ""
                               : " (the latest " + std::to_string(most_sessions) + " of " +
                                     std::to_string(sessions.size()) + "; --json has all)";
  Table& table = all.emplace_back(totals_table("By session" + part, {"session", "started (UTC)"}));
  for (size_t i = 0; i < std::min(most_sessions, sessions.size()); ++i) {
    const std::string started = string_field(sessions[i], "started").substr(0, 16);
    table.rows.push_back(totals_row({text::clip(string_field(sessions[i], "session"), 16),
                                     text::replace_all(started, "T", " ")},
                                    sessions[i]));
  }
  return all;
}

}  // namespace report
