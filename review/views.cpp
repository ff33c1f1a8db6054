#include "review/views.hpp"

#include <algorithm>
#include <array>
#include <ctime>
#include <set>

#include "os/path.hpp"
#include "text/strings.hpp"
#include "undo/capture/coverage.hpp"

namespace review {
namespace {

using Tone = Remark::Tone;
using text::string_field;

std::string rows_of(const TableChange& table) {
  const auto rows = [](int64_t count) { return text::count_of(static_cast<size_t>(count), "row"); };
  if (table.kind != "changed")
    return table.kind + ", " + rows(std::max(table.rows_before, table.rows_after));
  if (table.rows_before == table.rows_after) return "changed, " + rows(table.rows_after);
  return "from " + std::to_string(table.rows_before) + " to " + rows(table.rows_after);
}

std::string words_for(const Json& weakened) {
  const std::string& path = string_field(weakened, "path");
  const std::string& how = string_field(weakened, "how");
  const std::string& test = string_field(weakened, "test");
  if (how.starts_with("dropped"))
    return "tests " + how + (path.empty() ? "" : " in " + path) + ": " + test;
  return path + ": " + test + ' ' + how;
}

Json file_json(const FileChange& file) {
  Json json{{"path", file.path}, {"change", file.kind()}, {"added", nullptr}, {"removed", nullptr}};
  if (file.is_compared && !file.is_binary)
    json.update({{"added", file.added}, {"removed", file.removed}});
  return json;
}

Json prompt_json(const Prompt& prompt) {
  const hook::Chapter& chapter = prompt.chapter;
  Json json{{"number", prompt.number},
            {"text", chapter.text},
            {"checks", chapter.checks},
            {"weakened", chapter.weakened},
            {"undone", prompt.undone}};
  for (const char* list : {"files", "tables", "commits", "irreversible", "needs_you"})
    json[list] = Json::array();
  for (const FileChange& file : prompt.files) json["files"].push_back(file_json(file));
  for (const TableChange& table : prompt.tables)
    json["tables"].push_back({{"database", table.database},
                              {"name", table.name},
                              {"change", table.kind},
                              {"rows_before", table.rows_before},
                              {"rows_after", table.rows_after}});
  for (const CommitMade& commit : prompt.commits)
    json["commits"].push_back(
        {{"id", commit.id}, {"subject", commit.subject}, {"took_along", commit.took_along}});
  for (const hook::Irreversible& deed : chapter.irreversible)
    json["irreversible"].push_back({{"kind", deed.kind}, {"what", deed.what}});
  for (const hook::Trouble& one : chapter.troubles)
    json["needs_you"].push_back(
        {{"kind", one.kind}, {"call", one.call}, {"why", one.why}, {"command", one.command}});
  return json;
}

}  // namespace

std::vector<Remark> remarks_on(const Prompt& prompt) {
  const hook::Chapter& chapter = prompt.chapter;
  std::vector<Remark> remarks;
  for (const TableChange& table : prompt.tables)
    remarks.push_back(
        {"table", Tone::plain, table.name + " in " + table.database + ": " + rows_of(table)});
  for (const CommitMade& commit : prompt.commits) {
    remarks.push_back({"commit", Tone::plain, commit.id.substr(0, 7) + ' ' + commit.subject});
    if (!commit.took_along.empty())
      remarks.push_back({"commit", Tone::warning,
                         commit.id.substr(0, 7) + " took along unfinished work of yours: " +
                             undo::some_of(commit.took_along)});
  }
  if (!chapter.checks_in_words.empty())
    remarks.push_back({"checks",
                       chapter.checks == "passed"   ? Tone::good
                       : chapter.checks == "failed" ? Tone::bad
                                                    : Tone::warning,
                       chapter.checks + ". " + chapter.checks_in_words});
  if (chapter.checks_in_words == "Tests " + chapter.checks + '.')
    remarks.back().text = chapter.checks;
  for (const Json& one : chapter.weakened)
    remarks.push_back({"weakened", Tone::bad, words_for(one)});
  for (const hook::Irreversible& deed : chapter.irreversible)
    remarks.push_back({"no undo", Tone::warning, deed.what});
  for (const hook::Trouble& one : chapter.troubles)
    remarks.push_back(
        {one.kind, Tone::bad, text::clip(one.call, 200) + " - " + one.why, one.command});
  return remarks;
}

std::string request_of(const Prompt& prompt) {
  return prompt.chapter.text.empty() ? "(The prompt was not recorded.)" : prompt.chapter.text;
}

std::string counts_of(const FileChange& file) {
  if (!file.is_compared) return "not saved";
  if (file.is_binary) return "binary";
  return '+' + std::to_string(file.added) + " -" + std::to_string(file.removed);
}

std::string headline_of(const Review& review) {
  std::set<std::string> files;
  for (const Prompt& prompt : review.prompts) {
    for (const FileChange& file : prompt.files) files.insert(file.path);
  }
  return "Session " + review.session + " in " + std::string(os::base_name(review.project)) + ": " +
         text::count_of(review.prompts.size(), "prompt") + ", " +
         text::count_of(files.size(), "file") + " changed";
}

std::string caveat_of(const Review& review) {
  return review.is_rebuilt
             ? "An earlier release stored this session, without its test runs and pushes. Prompts "
               "are matched to turns by their order."
             : "";
}

std::string time_text(undo::Time time, const char* format) {
  const std::time_t seconds = time / undo::kSecond;
  std::tm parts{};
  ::localtime_r(&seconds, &parts);
  std::array<char, 32> text{};
  std::strftime(text.data(), text.size(), format, &parts);
  return time == 0 ? "" : text.data();
}

Json json_of(const Review& review) {
  Json prompts = Json::array();
  for (const Prompt& prompt : review.prompts) prompts.push_back(prompt_json(prompt));
  return {
      {"session", review.session}, {"project", review.project}, {"prompts", std::move(prompts)}};
}

}  // namespace review
