#include "report/totals.hpp"

#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <stdexcept>

#include "hook/log.hpp"
#include "hook/prompts.hpp"
#include "os/environment.hpp"
#include "replay/latency.hpp"
#include "replay/lines.hpp"
#include "text/strings.hpp"

namespace report {

using text::flag_field;
using text::string_field;

namespace {

constexpr size_t kLatestKept = 50;

// Bounded, so that a damaged record cannot overflow a sum.
long long tokens_in(const Json& record, std::string_view key) {
  return std::clamp(text::integer_field(record, key), 0LL, 1LL << 32);
}

}  // namespace

void RiskyAttempts::add(const std::string& rule, bool denied, const std::string& example) {
  RuleCount& count = rules_[rule];
  ++(denied ? count.denied : count.asked);
  if (count.example.empty()) count.example = example;
}

Json RiskyAttempts::json() const {
  std::vector<Json> all;
  all.reserve(rules_.size());
  for (const auto& [rule, count] : rules_) {
    all.push_back({{"rule", rule},
                   {"times", count.asked + count.denied},
                   {"asked", count.asked},
                   {"denied", count.denied},
                   {"example", count.example}});
  }
  std::ranges::stable_sort(all, std::greater(),
                           [](const Json& rule) { return text::integer_field(rule, "times"); });
  return all;
}

void Totals::add(const Json& record) {
  const std::string& event = string_field(record, "event");
  const std::string& verdict = string_field(record, "verdict");
  const bool observed = flag_field(record, "observe");
  if (event == hook::kPromptEvent) return seen_.add(record);
  add_request(record);
  // An observer's deny stops nothing, so the same call comes by again as a permission request.
  if (observed && event == "PermissionRequest") return;
  observed_ += observed ? 1 : 0;
  if (event == "Stop") {
    ++stops_;
    asked_to_continue_ += flag_field(record, "asks_to_continue") ? 1 : 0;
    nudges_ += verdict == "nudge" ? 1 : 0;
    observed_nudges_ += verdict == "nudge" && observed ? 1 : 0;
  } else if (event == "ConfigChange") {
    settings_blocked_ += verdict == "deny" ? 1 : 0;
  } else if (event == hook::kSurpriseEvent) {
    ++surprises_;
  } else if (record.contains("class")) {
    ++calls_;
    add_interruption(record);
    refused_ += flag_field(record, "refused") ? 1 : 0;
    approved_ += verdict == "allow" ? 1 : 0;
    prompts_saved_ += verdict == "allow" && !flag_field(record, "unprompted") ? 1 : 0;
    if (verdict != "ask" && verdict != "deny") return;
    ++(verdict == "deny" ? denied_ : asked_);
    risky_.add(string_field(record, "rule"), verdict == "deny", string_field(record, "input"));
  }
}

void Totals::add_interruption(const Json& record) {
  const std::string& verdict = string_field(record, "verdict");
  // Records from before prompts were followed name no project, and do not say if they interrupt.
  const bool older = !record.contains("project");
  const bool left_to_prompt = verdict == "none" && !flag_field(record, "unprompted") &&
                              text::one_of(string_field(record, "mode"), "default acceptEdits");
  if (older ? verdict != "ask" && !left_to_prompt : !flag_field(record, "interrupts")) return;
  expected_.add(record);
  if (older || verdict == "ask" || flag_field(record, "observe")) seen_.add(record);
}

void Totals::add_request(const Json& record) {
  if (const std::string& fault = string_field(record, "fault"); !fault.empty()) {
    ++faults_[fault];
  } else if (const auto latency = text::number_field(record, "latency_ms")) {
    ++latencies_[std::llround(std::clamp(*latency, 0.0, 60'000.0))];
  }
  input_tokens_ += tokens_in(record, "input_tokens");
  output_tokens_ += tokens_in(record, "output_tokens");
  cost_ += text::number_field(record, "cost").value_or(0);
}

Json Totals::json(bool seen) const {
  const Interruptions& interruptions = seen ? seen_ : expected_;
  size_t answers = 0;
  for (const auto& [milliseconds, count] : latencies_) answers += count;
  return {{"calls", calls_},
          {"interruptions", interruptions.count()},
          {"interruption_causes", interruptions.json()},
          {"refused", refused_},
          {"approved", approved_},
          {"prompts_saved", prompts_saved_},
          {"asked", asked_},
          {"denied", denied_},
          {"left_alone", calls_ - approved_ - asked_ - denied_},
          {"risky_attempts", risky_.json()},
          {"settings_changes_blocked", settings_blocked_},
          {"surprises", surprises_},
          {"observed", observed_},
          {"stops", stops_},
          {"asked_to_continue", asked_to_continue_},
          {"nudges", nudges_},
          {"observed_nudges", observed_nudges_},
          {"nudges_followed_by_work", nudges_followed_by_work_},
          {"answers", answers},
          {"faults", faults_},
          {"median_ms", replay::latency_at(latencies_, 0.5)},
          {"p95_ms", replay::latency_at(latencies_, 0.95)},
          {"input_tokens", input_tokens_},
          {"output_tokens", output_tokens_},
          {"cost", cost_}};
}

void LogReport::add(const Json& record) {
  SessionTotals& session = sessions_[string_field(record, "session")];
  const std::string& time = string_field(record, "time");
  if (session.started.empty() || time < session.started) session.started = time;
  if (!string_field(record, "model").empty()) session.model = string_field(record, "model");
  Totals& model = models_[session.model.empty() ? "unknown" : session.model];
  if (session.origin.empty() || record.contains("project")) {
    Json origin;
    for (const char* key : {"project", "user", "host"}) origin[key] = string_field(record, key);
    session.origin = text::dump(origin);
    origins_[session.origin].first = std::move(origin);
  }
  for (Totals* totals : {&all_, &session.totals, &model, &origins_[session.origin].second})
    totals->add(record);
  if (flag_field(record, "refused")) {
    refusals_.push_front(record);
    if (refusals_.size() > kLatestKept) refusals_.pop_back();
  }
  if (hook::is_incident(record)) {
    std::deque<Json>& latest = hook::is_surprise(record)                              ? surprises_
                               : string_field(record, "event") == hook::kRefusalEvent ? fenced_
                                                                                      : blocked_;
    latest.push_front(record);
    if (latest.size() > kLatestKept) latest.pop_back();
  }
  if (string_field(record, "event") != "Stop") return;

  // A stop tells what became of the nudge before it. An observed nudge never reached the agent.
  if (session.nudged != nullptr && text::integer_field(record, "nudges") > 0 &&
      flag_field(record, "worked")) {
    for (Totals* totals :
         {&all_, &session.totals, session.nudged, &origins_[session.origin].second})
      totals->add_worked_nudge();
  }
  const bool sent = string_field(record, "verdict") == "nudge" && !flag_field(record, "observe");
  session.nudged = sent ? &model : nullptr;
}

// An observer's prompts say nothing of those that would remain under the guard.
void LogReport::add_prompt(const Json& record) {
  if (flag_field(record, "observe") || !sessions_.contains(string_field(record, "session"))) return;
  prompts_seen_ = true;
  add(record);
}

void LogReport::add_browsing(const Json& record) {
  if (string_field(record, "event") != "BrowserTask") return;
  ++browser_tasks_;
  browser_tokens_ += tokens_in(record, "tokens");
}

void LogReport::read(const std::string& path) {
  size_t records = 0;
  const size_t skipped_before = skipped_;
  replay::for_each_line(path, [&](size_t number, std::optional<std::string_view> line) {
    const Json record = text::parse_json(line.value_or("")).value_or(Json());
    if (text::integer_field(record, "format") > hook::kLogFormat)
      throw std::runtime_error(path + " was written by a later jev-autopilot. Update this one.");
    if (hook::is_log_record(record) || hook::is_incident(record)) {
      ++records;
      add(record);
    } else if (string_field(record, "event") == hook::kPromptEvent) {
      ++records;
      add_prompt(record);
    } else if (string_field(record, "event") == hook::kApprovalEvent) {
      ++records;
    } else if (string_field(record, "event").starts_with("Browser")) {
      ++records;
      add_browsing(record);
    } else if (++skipped_ <= 5) {
      skipped_at_.push_back(path + ':' + std::to_string(number));
    }
  });
  if (records == 0 && skipped_ > skipped_before)
    throw std::runtime_error(path + " is not a decision log. For a transcript, use audit.");
}

Json LogReport::json() const {
  Json models = Json::array();
  for (const auto& [name, totals] : models_)
    models.emplace_back(totals.json(prompts_seen_))["model"] = name;
  std::vector<Json> sessions;
  for (const auto& [id, session] : sessions_) {
    sessions.emplace_back(session.totals.json(prompts_seen_))
        .update({{"session", id}, {"started", session.started}, {"model", session.model}});
    sessions.back().update(origins_.at(session.origin).first);
  }
  std::ranges::stable_sort(sessions, std::greater(),
                           [](const Json& session) { return string_field(session, "started"); });
  Json all{{"total", all_.json(prompts_seen_)},
           {"skipped_lines", skipped_},
           {"skipped_at", skipped_at_}};
  all["browser"] = {{"tasks", browser_tasks_}, {"tokens", browser_tokens_}};
  all["surprises"] = surprises_;
  all["fence_refusals"] = fenced_;
  all["blocked_by_agent"] = blocked_;
  all["refusals"] = refusals_;
  all["prompts_seen"] = prompts_seen_;
  all["projects"] = Json::array();
  for (const auto& [key, origin] : origins_)
    all["projects"].emplace_back(origin.second.json(prompts_seen_)).update(origin.first);
  all["models"] = std::move(models);
  all["sessions"] = std::move(sessions);
  return all;
}

std::vector<std::string> own_logs() {
  const std::string path = hook::log_path(os::state_directory());
  const std::string prompts = hook::prompts_path(os::state_directory());
  std::vector<std::string> logs{path + ".1", path, prompts + ".1", prompts};
  std::erase_if(logs, [](const std::string& log) { return access(log.c_str(), F_OK) != 0; });
  return logs;
}

}  // namespace report
