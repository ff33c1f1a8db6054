#include "hook/prompts.hpp"

#include <unistd.h>

#include <filesystem>

#include "hook/log.hpp"
#include "hook/offers.hpp"
#include "os/file.hpp"
#include "text/digest.hpp"
#include "text/json.hpp"
#include "text/strings.hpp"

namespace hook {
namespace {

using policy::Event;
using policy::Verdict;

// A waiting prompt is a file. It holds this after our own ask, and else the prompt's record.
constexpr std::string_view kAskedByUs = "asked";

void add_remedies(Json& record, const Event& event, const Outcome& outcome,
                  const policy::Settings& settings) {
  const policy::Assessment& call = outcome.call;
  for (const policy::Trust trust : policy::kTrusts) {
    if (call.judgement.trust_that_helps.has(trust)) record["trust"].push_back(name_of(trust));
  }
  if (const auto offers = offers_for(event.call(), call, settings); !offers.empty())
    record["offers"] = offers_json(offers);
  // The record's text is the call's own only if nothing was hidden or cut.
  if (const auto allowed = exception_for(event.call(), call);
      allowed && allowed->tool.empty() && allowed->folder.empty() &&
      !text::contains(allowed->subject, '\n') &&
      allowed->subject == policy::sanitised(allowed->subject, 80, settings.secrets))
    record["allowable"] = true;
  if (outcome.inquiry.code.level == policy::Class::routine &&
      settings.approvals == policy::Approvals::jev) {
    record["needs_jev"] = true;
  }
}

// A prompt that was declined leaves its file behind.
void forget_old_prompts(const std::string& folder) {
  namespace fs = std::filesystem;
  std::error_code absent;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, absent)) {
    if (fs::file_time_type::clock::now() - entry.last_write_time(absent) > std::chrono::days(2))
      fs::remove(entry, absent);
  }
}

}  // namespace

std::string prompts_path(const std::string& state_directory) {
  return state_directory + "/prompts.jsonl";
}

void add_interruption(Json& record, const policy::Event& event, const Outcome& outcome,
                      const policy::Settings& settings) {
  if (!event.is_at(policy::Attempt::Stage::tool_call)) return;
  if (agents::runs_as_read_only(outcome.call.plan)) record["unprompted"] = true;
  const Verdict verdict = outcome.decision.verdict;
  const bool left_to_prompt =
      verdict == Verdict::none && event.can.approve && !record.contains("unprompted");
  if (verdict == Verdict::ask || left_to_prompt) record["interrupts"] = true;
  if (record.contains("interrupts") || record.contains("refused"))
    add_remedies(record, event, outcome, settings);
}

bool follow_prompts(const Event& event, const Outcome& outcome, const Surroundings& around,
                    bool observe) {
  const std::string& state = around.places.state;
  // A permission request has no call id, so the call is known by what it is about.
  const auto waiting = [&] {
    return state + "/waiting/" + text::digest(event.session + event.call().tool + event.subject());
  };
  const auto read_waiting = [&] { return os::read_file(waiting(), size_t{1} << 20); };
  const Verdict verdict = outcome.decision.verdict;
  if (event.as<policy::SessionStart>() != nullptr) forget_old_prompts(state + "/waiting");
  if (event.is_at(policy::Attempt::Stage::tool_call) && verdict == Verdict::ask && !observe) {
    os::replace_file(waiting(), kAskedByUs);
    return true;
  }
  if (event.is_at(policy::Attempt::Stage::permission_request) && verdict != Verdict::deny) {
    if (event.call().kind == effects::ToolCall::Kind::internal) return true;
    if (read_waiting() == kAskedByUs) {
      unlink(waiting().c_str());
      return false;
    }
    const Json decided = log_record(event, outcome, around.settings.secrets);
    Json record{{"event", kPromptEvent},
                {"project", policy::sanitised(around.places.project, 500, around.settings.secrets)},
                {"observe", observe}};
    for (const char* key : {"format", "session", "tool", "input", "rule", "class"})
      record[key] = text::field(decided, key);
    add_remedies(record, event, outcome, around.settings);
    if (record.contains("offers")) os::replace_file(waiting(), text::dump(record));
    append_record(prompts_path(state), std::move(record));
    return true;
  }
  const auto* result = event.as<policy::Result>();
  const bool ran = result != nullptr && result->ending != policy::Result::Ending::interrupted;
  if (const auto stored = ran ? read_waiting() : std::nullopt) {
    unlink(waiting().c_str());
    if (Json record = text::parse_json(*stored).value_or(Json()); record.is_object()) {
      record["event"] = kApprovalEvent;
      append_record(prompts_path(state), std::move(record));
    }
  }
  return false;
}

}  // namespace hook
