#include "browser/loop/result.hpp"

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
