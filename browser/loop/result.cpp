#include "browser/loop/result.hpp"

#include <algorithm>
#include <span>

#include "text/strings.hpp"

namespace browser {
namespace {

constexpr size_t kResultTextBytes = 500;
constexpr size_t kResultTitleBytes = 200;
constexpr size_t kResultUrlBytes = 2000;

}  // namespace

Json result_for(const Ending& ending, const Snapshot& page, const Usage& usage,
                os::Deadline start) {
  Json result = ending.details;
  result["status"] = name_of(ending.status);
  result["requests"] = usage.requests;
  result["tokens"] = usage.input_tokens + usage.output_tokens;
  result["ms"] = std::chrono::round<std::chrono::milliseconds>(os::Clock::now() - start).count();
  if (!ending.info.empty()) result["info"] = ending.info;
  if (!page.url.empty()) {
    result["url"] = text::clip(page.url, kResultUrlBytes);
    result["title"] = text::clip(page.title, kResultTitleBytes);
  }
  return result;
}

Json actions_of(const Progress& progress, size_t first_step) {
  Json actions = Json::array();
  for (const InputStep& step : std::span(progress.steps).subspan(first_step)) {
    actions.push_back(to_json(step, true));
  }
  return actions;
}

void qualify(Ending& ending, const Trouble& trouble, const Progress& progress, size_t first_step) {
  if (ending.status != Status::done && ending.status != Status::likely_done) return;
  std::vector<std::string> doubts;
  if (!trouble.lines.empty()) {
    doubts.push_back((trouble.write_failed ? "a request failed: " : "the page had trouble: ") +
                     trouble.lines.front());
  }
  const auto steps = std::span(progress.steps).subspan(first_step);
  for (auto step = steps.begin(); step != steps.end(); ++step) {
    const auto makes_good = [&](const InputStep& later) {
      const bool is_same = describe(later.target) == describe(step->target) ||
                           (!later.value.empty() && later.value == step->value);
      return is_same && later.performed() && !later.fell_short &&
             (later.value.empty() == step->value.empty());
    };
    if (!step->fell_short || std::any_of(step, steps.end(), makes_good)) continue;
    doubts.push_back(describe(*step) + ": " + step->note);
    break;
  }
  if (doubts.empty()) return;
  if (!ending.info.empty()) doubts.push_back(ending.info);
  ending.status = trouble.write_failed ? Status::error : Status::likely_done;
  ending.info = text::join(doubts, "; ");
}

Json account_of(const Job& job, Status status, const Snapshot& page, size_t first_step) {
  const Progress& progress = job.progress;
  Json account{{"goal", job.task.goal},
               {"rounds", progress.rounds},
               {"actions", actions_of(progress, first_step)},
               {"requirements", Json::array()}};
  for (size_t index = 0; index < job.task.require.size(); ++index) {
    const Json score = progress.scores.contains(index) ? Json(progress.scores.at(index)) : Json();
    account["requirements"].push_back(
        {{"state", job.task.require[index]}, {"score", score}, {"met", index < progress.reached}});
  }
  if (progress.done_score) account["done_score"] = *progress.done_score;
  if (progress.diverged) account["loop_took_over_at"] = progress.flow_position + 1;
  if (!progress.notes.empty()) account["notes"] = progress.notes;
  if (status != Status::done && !page.lines.empty()) {
    account["page_text"] = excerpt(page, nullptr, kResultTextBytes, &Line::text);
  }
  return account;
}

}  // namespace browser
